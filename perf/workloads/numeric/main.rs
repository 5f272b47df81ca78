// numeric: a byte sieve of the primes below 36 million, then a 336 x 336 integer matrix product.
const BOUND: usize = 36_000_000;
const SIDE: usize = 336;

fn count_primes() -> u64 {
    let mut struck = vec![0u8; BOUND];
    let mut found = 0;
    for n in 2..BOUND {
        if struck[n] == 0 {
            found += 1;
            let mut multiple = n * n;
            while multiple < BOUND {
                struck[multiple] = 1;
                multiple += n;
            }
        }
    }
    found
}

fn matrix(salt: usize) -> Vec<u64> {
    let mut cells = Vec::with_capacity(SIDE * SIDE);
    for row in 0..SIDE {
        for column in 0..SIDE { cells.push(((row * salt + column) % 89) as u64); }
    }
    cells
}

fn product_digest(left: &[u64], right: &[u64]) -> u64 {
    let mut digest = 0;
    for row in 0..SIDE {
        for column in 0..SIDE {
            let cell: u64 = (0..SIDE).map(|k| left[row * SIDE + k] * right[k * SIDE + column]).sum();
            digest += cell % 8191;
        }
    }
    digest
}

fn main() {
    let primes = count_primes();
    let left = matrix(7);
    let right = matrix(23);
    println!("{}", primes * 1_000_000_000 + product_digest(&left, &right));
}
