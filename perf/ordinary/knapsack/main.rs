// knapsack: chooses the most valuable of some items that fit a capacity of `size`, by dynamic programming.
const ITEMS: usize = 200;
const PROBLEMS: u32 = 30;

struct Random {
    state: u64,
}

impl Random {
    fn below(&mut self, limit: u64) -> u64 {
        self.state = self.state.wrapping_mul(6364136223846793005).wrapping_add(1442695040888963407);
        (self.state >> 33) % limit
    }
}

struct Item {
    weight: usize,
    value: u32,
}

// best[w] becomes the greatest value within weight w. `taken` has a row for each item, and says where it helped.
fn solve(items: &[Item], best: &mut [u32], taken: &mut [bool]) {
    best.fill(0);
    taken.fill(false);
    for (item, row) in items.iter().zip(taken.chunks_exact_mut(best.len())) {
        for room in (item.weight..best.len()).rev() {
            let with = best[room - item.weight] + item.value;
            if with > best[room] {
                best[room] = with;
                row[room] = true;
            }
        }
    }
}

fn count_chosen(items: &[Item], taken: &[bool], capacity: usize) -> usize {
    let (mut chosen, mut room) = (0, capacity);
    for (i, item) in items.iter().enumerate().rev() {
        if taken[i * (capacity + 1) + room] {
            room -= item.weight;
            chosen += 1;
        }
    }
    chosen
}

fn main() {
    let size: usize = std::env::args().nth(1).unwrap().parse().unwrap();
    let mut random = Random { state: 1 };
    let mut items = Vec::with_capacity(ITEMS);
    let mut best = vec![0; size + 1];
    let mut taken = vec![false; ITEMS * (size + 1)];
    let (mut values, mut chosen) = (0, 0);
    for _ in 0..PROBLEMS {
        items.clear();
        for _ in 0..ITEMS {
            let weight = 1 + random.below(size as u64 / 25 + 1);
            items.push(Item { weight: weight as usize, value: (weight + random.below(1000)) as u32 });
        }
        solve(&items, &mut best, &mut taken);
        values += u64::from(best[size]);
        chosen += count_chosen(&items, &taken, size);
    }
    println!("{values}\n{chosen}");
}
