// image-filter: blurs and sharpens a grey image of `size` by `size` pixels, then counts its edges.
const PASSES: u32 = 8;

struct Random {
    state: u64,
}

impl Random {
    fn below(&mut self, limit: u64) -> u64 {
        self.state = self.state.wrapping_mul(6364136223846793005).wrapping_add(1442695040888963407);
        (self.state >> 33) % limit
    }
}

struct Image {
    width: usize,
    height: usize,
    pixels: Vec<u8>,
}

impl Image {
    fn black(width: usize, height: usize) -> Image {
        Image { width, height, pixels: vec![0; width * height] }
    }

    fn at(&self, x: usize, y: usize) -> i32 {
        i32::from(self.pixels[y * self.width + x])
    }

    fn set(&mut self, x: usize, y: usize, value: i32) {
        self.pixels[y * self.width + x] = value.clamp(0, 255) as u8;
    }
}

struct Kernel {
    weights: [i32; 9],
    divisor: i32,
}

fn convolve(source: &Image, target: &mut Image, kernel: &Kernel) {
    for y in 1..source.height - 1 {
        for x in 1..source.width - 1 {
            let mut sum = 0;
            for row in 0..3 {
                for column in 0..3 {
                    sum += kernel.weights[3 * row + column] * source.at(x + column - 1, y + row - 1);
                }
            }
            target.set(x, y, sum / kernel.divisor);
        }
    }
}

// By Sobel's operator.
fn count_edges(image: &Image, threshold: i32) -> u64 {
    let mut edges = 0;
    for y in 1..image.height - 1 {
        for x in 1..image.width - 1 {
            let across = image.at(x + 1, y - 1) + 2 * image.at(x + 1, y) + image.at(x + 1, y + 1)
                - image.at(x - 1, y - 1) - 2 * image.at(x - 1, y) - image.at(x - 1, y + 1);
            let down = image.at(x - 1, y + 1) + 2 * image.at(x, y + 1) + image.at(x + 1, y + 1)
                - image.at(x - 1, y - 1) - 2 * image.at(x, y - 1) - image.at(x + 1, y - 1);
            if across.abs() + down.abs() > threshold {
                edges += 1;
            }
        }
    }
    edges
}

fn main() {
    let size: usize = std::env::args().nth(1).unwrap().parse().unwrap();
    let mut random = Random { state: 1 };
    let mut image = Image::black(size, size);
    let mut blurred = Image::black(size, size);
    for y in 0..size {
        for x in 0..size {
            image.set(x, y, (((x ^ y) & 128) as u64 + random.below(128)) as i32);
        }
    }
    let blur = Kernel { weights: [1, 2, 1, 2, 4, 2, 1, 2, 1], divisor: 16 };
    let sharpen = Kernel { weights: [0, -1, 0, -1, 7, -1, 0, -1, 0], divisor: 3 };
    for _ in 0..PASSES {
        convolve(&image, &mut blurred, &blur);
        convolve(&blurred, &mut image, &sharpen);
        println!("{}", count_edges(&image, 100));
    }
}
