// box-blur: blurs, brightens and thresholds an RGB image of `size` pixels on a side, with several radii.
const CHANNELS: usize = 3;
const LARGEST_RADIUS: usize = 6;

struct Random {
    state: u64,
}

impl Random {
    fn below(&mut self, limit: u64) -> u64 {
        self.state = self.state.wrapping_mul(6364136223846793005).wrapping_add(1442695040888963407);
        (self.state >> 33) % limit
    }
}

// Averages a sliding window over `count` samples that lie `stride` apart. The end samples repeat beyond the ends.
fn blur_line(from: &[u8], to: &mut [u8], start: usize, stride: usize, count: usize, radius: usize) {
    let window = 2 * radius as u32 + 1;
    let sample = |i: usize| u32::from(from[start + i * stride]);
    let mut sum = sample(0) * (radius as u32 + 1) + (1..=radius).map(|i| sample(i.min(count - 1))).sum::<u32>();
    for i in 0..count {
        to[start + i * stride] = (sum / window) as u8;
        sum += sample((i + radius + 1).min(count - 1));
        sum -= sample(i.saturating_sub(radius));
    }
}

fn blur(image: &mut [u8], spare: &mut [u8], side: usize, radius: usize) {
    let row = side * CHANNELS;
    for y in 0..side {
        for channel in 0..CHANNELS {
            blur_line(image, spare, y * row + channel, CHANNELS, side, radius);
        }
    }
    for column in 0..row {
        blur_line(spare, image, column, row, side, radius);
    }
}

fn brighten(image: &mut [u8], percent: u32) {
    for sample in image {
        *sample = (u32::from(*sample) * percent / 100).min(255) as u8;
    }
}

fn threshold(image: &[u8], mask: &mut [u8], level: u32) {
    for (pixel, out) in image.chunks_exact(CHANNELS).zip(mask) {
        let luma = (77 * u32::from(pixel[0]) + 150 * u32::from(pixel[1]) + 29 * u32::from(pixel[2])) >> 8;
        *out = if luma >= level { 255 } else { 0 };
    }
}

fn main() {
    let size: usize = std::env::args().nth(1).unwrap().parse().unwrap();
    let mut random = Random { state: 1 };
    let mut image: Vec<u8> =
        (0..size * size * CHANNELS).map(|i| (i / CHANNELS % size % 128 + random.below(128) as usize) as u8).collect();
    let mut spare = vec![0; image.len()];
    let mut mask = vec![0; size * size];
    for radius in 1..=LARGEST_RADIUS {
        blur(&mut image, &mut spare, size, radius);
        brighten(&mut image, 106);
        threshold(&image, &mut mask, 140);
        println!("{}", mask.iter().filter(|&&pixel| pixel != 0).count());
    }
}
