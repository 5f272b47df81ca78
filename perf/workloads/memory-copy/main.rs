// memory-copy: 16 MiB are copied in 4 KiB pages, to places that shift with every pass, then sampled.
const PAGE: usize = 4096;
const PAGES: usize = 4096;
const BYTES: usize = PAGE * PAGES;
const PASSES: usize = 120;

// The stride is odd, so every page is copied exactly once, and never right after its neighbour.
fn scatter(target: &mut [u8], source: &[u8], shift: usize) {
    for n in 0..PAGES {
        let page = n * 1531 % PAGES;
        let read = page * PAGE;
        let write = (page + shift) % PAGES * PAGE;
        target[write..write + PAGE].copy_from_slice(&source[read..read + PAGE]);
    }
}

fn main() {
    let source: Vec<u8> = (0..BYTES).map(|k| (k % 239) as u8).collect();
    let mut target = vec![0u8; BYTES];
    let mut checksum: u64 = 0;
    for pass in 0..PASSES {
        scatter(&mut target, &source, pass);
        for page in 0..PAGES { checksum += u64::from(target[page * PAGE + (page + 29 * pass) % PAGE]); }
    }
    println!("{checksum}");
}
