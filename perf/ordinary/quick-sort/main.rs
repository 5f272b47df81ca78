// quick-sort: a generic quicksort orders `size` points by their distance from a centre, and then by their coordinates.
const SHORT_RUN: usize = 12;

struct Random {
    state: u64,
}

impl Random {
    fn below(&mut self, limit: u64) -> u64 {
        self.state = self.state.wrapping_mul(6364136223846793005).wrapping_add(1442695040888963407);
        (self.state >> 33) % limit
    }
}

#[derive(Clone, Copy)]
struct Point {
    x: i32,
    y: i32,
}

fn insertion_sort<T>(items: &mut [T], less: &impl Fn(&T, &T) -> bool) {
    for i in 1..items.len() {
        let mut j = i;
        while j > 0 && less(&items[j], &items[j - 1]) {
            items.swap(j, j - 1);
            j -= 1;
        }
    }
}

// Hoare's scheme. Nothing before the position returned is greater than anything from it on.
fn partition<T: Copy>(items: &mut [T], less: &impl Fn(&T, &T) -> bool) -> usize {
    let pivot = items[(items.len() - 1) / 2];
    let (mut i, mut j) = (0, items.len() - 1);
    loop {
        while less(&items[i], &pivot) {
            i += 1;
        }
        while less(&pivot, &items[j]) {
            j -= 1;
        }
        if i >= j {
            return j + 1;
        }
        items.swap(i, j);
        i += 1;
        j -= 1;
    }
}

fn quick_sort<T: Copy>(items: &mut [T], less: &impl Fn(&T, &T) -> bool) {
    if items.len() <= SHORT_RUN {
        return insertion_sort(items, less);
    }
    let split = partition(items, less);
    quick_sort(&mut items[..split], less);
    quick_sort(&mut items[split..], less);
}

fn random_point(random: &mut Random) -> Point {
    Point { x: random.below(20000) as i32, y: random.below(20000) as i32 }
}

fn squared_distance(a: Point, b: Point) -> i32 {
    (a.x - b.x) * (a.x - b.x) + (a.y - b.y) * (a.y - b.y)
}

fn checksum(points: &[Point]) -> u64 {
    points.iter().fold(0, |sum, point| sum.wrapping_mul(31).wrapping_add((point.x + point.y) as u64))
}

fn main() {
    let size: usize = std::env::args().nth(1).unwrap().parse().unwrap();
    let mut random = Random { state: 1 };
    let mut points: Vec<Point> = (0..size).map(|_| random_point(&mut random)).collect();
    let centre = random_point(&mut random);
    quick_sort(&mut points, &|&a, &b| squared_distance(a, centre) < squared_distance(b, centre));
    println!("{}", checksum(&points));
    quick_sort(&mut points, &|a, b| (a.x, a.y) < (b.x, b.y));
    println!("{}", checksum(&points));
}
