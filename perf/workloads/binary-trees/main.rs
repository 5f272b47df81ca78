// binary-trees: many short-lived complete trees are built, walked and freed while one large tree stays.
const TALLEST: u32 = 17;

struct Fork { mark: u64, low: Option<Box<Fork>>, high: Option<Box<Fork>> }

fn grow(height: u32, mark: u64) -> Box<Fork> {
    let (low, high) = if height > 0 {
        (Some(grow(height - 1, mark + 1)), Some(grow(height - 1, mark + 2)))
    } else {
        (None, None)
    };
    Box::new(Fork { mark, low, high })
}

fn tally(fork: &Fork) -> u64 {
    let mut marks = fork.mark;
    if let Some(branch) = &fork.low { marks += tally(branch); }
    if let Some(branch) = &fork.high { marks += tally(branch); }
    marks
}

fn season(height: u32, mark: u64) -> u64 {
    tally(&grow(height, mark))
}

fn main() {
    let mut checksum = season(TALLEST + 1, 0);
    let elder = grow(TALLEST, 5);
    for height in (5..=TALLEST).step_by(3) {
        let trees = 16u64 << (TALLEST - height);
        for mark in 0..trees { checksum += season(height, mark); }
    }
    checksum += tally(&elder);
    println!("{checksum}");
}
