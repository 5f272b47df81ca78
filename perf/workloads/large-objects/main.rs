// large-objects: zeroed 60 KiB frames pass through a short queue and are read at a place that depends on the data.
const QUEUE: usize = 8;
const FRAME: usize = 61_440;
const STEPS: usize = 220_000;

type Frame = [u8; FRAME];

fn sample(frame: &Frame, checksum: u64) -> u64 {
    let probe = checksum as usize % FRAME;
    u64::from(frame[FRAME - 1]) + u64::from(frame[probe])
}

fn main() {
    let mut queue: Vec<Option<Box<Frame>>> = vec![None; QUEUE];
    let mut checksum: u64 = 0;
    for step in 0..STEPS {
        let mut fresh = Box::new([0u8; FRAME]);
        fresh[step * 613 % FRAME] = 200;
        fresh[FRAME - 1] = (step % 241) as u8;
        let at = step % QUEUE;
        if let Some(leaving) = &queue[at] { checksum += sample(leaving, checksum); }
        queue[at] = Some(fresh);
    }
    for left in queue.iter().flatten() { checksum += sample(left, checksum); }
    println!("{checksum}");
}
