// linked-list: a long singly linked list is built at its front, walked once and freed.
const LINKS: u64 = 1_800_000;
const CHAINS: u64 = 10;

struct Link { load: u64, rest: Option<Box<Link>> }

struct List { front: Option<Box<Link>> }

// The default drop recurses once per link and would overflow the stack.
impl Drop for List {
    fn drop(&mut self) {
        let mut cursor = self.front.take();
        while let Some(link) = cursor { cursor = link.rest; }
    }
}

fn forge(chain: u64) -> List {
    let mut front = None;
    for n in 0..LINKS {
        front = Some(Box::new(Link { load: (n + 3 * chain) % 991, rest: front }));
    }
    List { front }
}

fn weigh(list: &List) -> u64 {
    let mut load = 0;
    let mut cursor = &list.front;
    while let Some(link) = cursor {
        load += link.load;
        cursor = &link.rest;
    }
    load
}

fn main() {
    let mut checksum: u64 = 0;
    for chain in 0..CHAINS { checksum += weigh(&forge(chain)); }
    println!("{checksum}");
}
