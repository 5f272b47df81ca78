// heap-alloc: the work of stack-alloc with the table in a box. The box never leaves its call.
const CELLS: usize = 32;
const CALLS: u64 = 6_000_000;

fn score(seed: u64) -> u64 {
    let mut table = Box::new([0u64; CELLS]);
    for (k, cell) in table.iter_mut().enumerate() { *cell = (seed + 5 * k as u64) % 1009; }
    let total: u64 = table.iter().sum();
    total + table[total as usize % CELLS]
}

fn main() {
    let checksum: u64 = (0..CALLS).map(score).sum();
    println!("{checksum}");
}
