// heat: diffusion over a plate of `size` cells on a side, with a hot top edge and hot spots, by explicit steps.
const STEPS: u32 = 800;
const RATE: f64 = 0.2;

struct Random {
    state: u64,
}

impl Random {
    fn below(&mut self, limit: u64) -> u64 {
        self.state = self.state.wrapping_mul(6364136223846793005).wrapping_add(1442695040888963407);
        (self.state >> 33) % limit
    }
}

fn diffuse(from: &[f64], to: &mut [f64], side: usize) {
    for y in 1..side - 1 {
        for x in 1..side - 1 {
            let at = y * side + x;
            let around = from[at - side] + from[at + side] + from[at - 1] + from[at + 1];
            to[at] = from[at] + RATE * (around - 4.0 * from[at]);
        }
    }
}

fn main() {
    let size: usize = std::env::args().nth(1).unwrap().parse().unwrap();
    let mut random = Random { state: 1 };
    let mut plate = vec![20.0; size * size];
    for _ in 0..size {
        plate[random.below((size * size) as u64) as usize] = 500.0;
    }
    plate[..size].fill(100.0);
    let mut next = plate.clone();
    for _ in 0..STEPS {
        diffuse(&plate, &mut next, size);
        std::mem::swap(&mut plate, &mut next);
    }
    println!("{}", (plate.iter().sum::<f64>() * 1000.0) as i64);
}
