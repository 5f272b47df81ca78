// hash-map: maps of `size` scattered keys are filled, searched with half the keys missing, and half emptied.
use std::collections::HashMap;

const KEYS: u64 = 3000000;

fn key(n: u64) -> u64 { n.wrapping_mul(6364136223846793005) >> 8 }

fn main() {
    let size: u64 = std::env::args().nth(1).unwrap().parse().unwrap();
    let mut checksum: u64 = 0;
    for round in 0..KEYS / size {
        let mut map = HashMap::new();
        for n in 0..size { map.insert(key(2 * n + round), n); }
        for n in 0..2 * size {
            if let Some(value) = map.get(&key(n + round)) { checksum += value; }
        }
        for n in 0..size / 2 { checksum += map.remove(&key(4 * n + round)).unwrap(); }
    }
    println!("{}", checksum);
}
