// parsing: writes two million "#id:reading;" records into a byte buffer, then parses the readings repeatedly.
const RECORDS: u64 = 2_000_000;
const PASSES: u64 = 10;

fn push_decimal(buffer: &mut Vec<u8>, number: u64) {
    let mut places = [0u8; 20];
    let mut first = places.len();
    let mut rest = number;
    loop {
        first -= 1;
        places[first] = (rest % 10) as u8 + b'0';
        rest /= 10;
        if rest == 0 { break; }
    }
    for &digit in &places[first..] { buffer.push(digit); }
}

// Adds up the readings that are at least `least`.
fn readings(text: &[u8], least: u64) -> u64 {
    let mut total = 0;
    let mut at = 0;
    while at < text.len() {
        while text[at] != b':' { at += 1; }
        at += 1;
        let mut reading = 0;
        while text[at] != b';' {
            reading = 10 * reading + u64::from(text[at] - b'0');
            at += 1;
        }
        at += 1;
        if reading >= least { total += reading; }
    }
    total
}

fn main() {
    let mut log = Vec::new();
    for id in 0..RECORDS {
        log.push(b'#');
        push_decimal(&mut log, id);
        log.push(b':');
        push_decimal(&mut log, 13 * id % 99_991);
        log.push(b';');
    }
    let checksum: u64 = (0..PASSES).map(|pass| readings(&log, 100 * pass)).sum();
    println!("{checksum}");
}
