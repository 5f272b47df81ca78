// small-objects: 16-byte heap records pass through a window; each newcomer evicts the oldest.
const WINDOW: usize = 2048;
const STEPS: u64 = 30_000_000;

struct Ticket { serial: u64, lane: u64 }

fn worth(ticket: &Ticket) -> u64 {
    ticket.serial + 3 * ticket.lane
}

fn main() {
    let mut window: Vec<Option<Box<Ticket>>> = (0..WINDOW).map(|_| None).collect();
    let mut checksum: u64 = 0;
    for step in 0..STEPS {
        let fresh = Box::new(Ticket { serial: step, lane: step % 13 });
        let at = step as usize % WINDOW;
        if let Some(leaving) = &window[at] { checksum += worth(leaving); }
        window[at] = Some(fresh);
    }
    for left in window.iter().flatten() { checksum += worth(left); }
    println!("{checksum}");
}
