// hash-map: an open-addressed table of 4 Mi slots with linear probing. Half the look-ups miss.
const SLOTS: usize = 4_194_304;
const ENTRIES: u64 = 1_900_000;
const SWEEPS: u64 = 5;

// Key 0 marks a free slot.
struct Table { keys: Vec<u64>, values: Vec<u64> }

impl Table {
    fn locate(&self, key: u64) -> usize {
        let mut slot = ((key * 2_246_822_519) >> 11) as usize % SLOTS;
        while self.keys[slot] != key && self.keys[slot] != 0 { slot = (slot + 1) % SLOTS; }
        slot
    }

    fn store(&mut self, key: u64, value: u64) {
        let slot = self.locate(key);
        self.keys[slot] = key;
        self.values[slot] = value;
    }

    fn fetch(&self, key: u64, fallback: u64) -> u64 {
        let slot = self.locate(key);
        if self.keys[slot] == key { self.values[slot] } else { fallback }
    }
}

fn main() {
    let mut table = Table { keys: vec![0; SLOTS], values: vec![0; SLOTS] };
    for n in 0..ENTRIES { table.store(11 * n + 4, n); }
    let mut checksum: u64 = 0;
    for sweep in 0..SWEEPS {
        for n in 0..ENTRIES {
            checksum += table.fetch(11 * n + 4, sweep);
            checksum += table.fetch(11 * n + 5 + sweep, sweep);
        }
    }
    println!("{checksum}");
}
