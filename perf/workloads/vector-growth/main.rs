// vector-growth: a vector of words grows from empty to 144 MB by single pushes, is added up and is freed.
const SAMPLES: u64 = 18_000_000;
const SERIES: u64 = 5;

fn main() {
    let mut checksum: u64 = 0;
    for series in 0..SERIES {
        let mut samples = Vec::new();
        for n in 0..SAMPLES { samples.push((n + 31 * series) % 1013); }
        checksum += samples.iter().sum::<u64>();
    }
    println!("{checksum}");
}
