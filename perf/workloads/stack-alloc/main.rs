// stack-alloc: every call fills a 32-word local table, adds it up and looks one entry up.
const CELLS: usize = 32;
const CALLS: u64 = 8_000_000;

fn score(seed: u64) -> u64 {
    let mut table = [0u64; CELLS];
    for (k, cell) in table.iter_mut().enumerate() { *cell = (seed + 5 * k as u64) % 1009; }
    let total: u64 = table.iter().sum();
    total + table[total as usize % CELLS]
}

fn main() {
    let checksum: u64 = (0..CALLS).map(score).sum();
    println!("{checksum}");
}
