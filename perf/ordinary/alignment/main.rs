// alignment: aligns a strand of `size` bases with mutants of it, by Needleman and Wunsch's table of scores.
const MUTANTS: u32 = 40;
const MATCH: i32 = 2;
const MISMATCH: i32 = -1;
const GAP: i32 = -2;

struct Random {
    state: u64,
}

impl Random {
    fn below(&mut self, limit: u64) -> u64 {
        self.state = self.state.wrapping_mul(6364136223846793005).wrapping_add(1442695040888963407);
        (self.state >> 33) % limit
    }
}

fn random_base(random: &mut Random) -> u8 {
    b"ACGT"[random.below(4) as usize]
}

// Of twenty bases, one is lost and two are drawn again.
fn mutate(strand: &[u8], mutant: &mut Vec<u8>, random: &mut Random) {
    mutant.clear();
    for &base in strand {
        let fate = random.below(20);
        if fate > 0 {
            mutant.push(if fate < 3 { random_base(random) } else { base });
        }
    }
}

fn pair_score(a: u8, b: u8) -> i32 {
    if a == b { MATCH } else { MISMATCH }
}

// The cell in row i and column j gets the best score of a[..i] against b[..j].
fn fill_table(a: &[u8], b: &[u8], table: &mut [i32]) -> i32 {
    let width = b.len() + 1;
    for (j, cell) in table[..width].iter_mut().enumerate() {
        *cell = GAP * j as i32;
    }
    for i in 1..a.len() + 1 {
        table[i * width] = GAP * i as i32;
        for j in 1..width {
            let paired = table[(i - 1) * width + j - 1] + pair_score(a[i - 1], b[j - 1]);
            let above = table[(i - 1) * width + j] + GAP;
            let left = table[i * width + j - 1] + GAP;
            table[i * width + j] = paired.max(above).max(left);
        }
    }
    table[a.len() * width + b.len()]
}

fn count_gaps(a: &[u8], b: &[u8], table: &[i32]) -> usize {
    let width = b.len() + 1;
    let mut gaps = 0;
    let (mut i, mut j) = (a.len(), b.len());
    while i > 0 && j > 0 {
        let score = table[i * width + j];
        if score == table[(i - 1) * width + j - 1] + pair_score(a[i - 1], b[j - 1]) {
            i -= 1;
            j -= 1;
        } else {
            if score == table[(i - 1) * width + j] + GAP {
                i -= 1;
            } else {
                j -= 1;
            }
            gaps += 1;
        }
    }
    gaps + i + j
}

fn main() {
    let size: usize = std::env::args().nth(1).unwrap().parse().unwrap();
    let mut random = Random { state: 1 };
    let strand: Vec<u8> = (0..size).map(|_| random_base(&mut random)).collect();
    let mut mutant = Vec::with_capacity(size);
    let mut table = vec![0; (size + 1) * (size + 1)];
    let mut scores = 0;
    let mut gaps = 0;
    for _ in 0..MUTANTS {
        mutate(&strand, &mut mutant, &mut random);
        scores += i64::from(fill_table(&strand, &mutant, &mut table));
        gaps += count_gaps(&strand, &mutant, &table);
    }
    println!("{scores}");
    println!("{gaps}");
}
