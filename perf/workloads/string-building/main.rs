// string-building: numbers are written in decimal, a byte at a time, into a string that starts empty.
const NUMBERS: u64 = 900_000;
const PAGES: u64 = 28;

fn append_decimal(text: &mut String, number: u64) {
    let mut places = [0u8; 20];
    let mut first = places.len();
    let mut rest = number;
    loop {
        first -= 1;
        places[first] = (rest % 10) as u8;
        rest /= 10;
        if rest == 0 { break; }
    }
    for &digit in &places[first..] { text.push(char::from(b'0' + digit)); }
}

fn main() {
    let mut checksum: u64 = 0;
    for page in 0..PAGES {
        let mut text = String::new();
        for n in 0..NUMBERS {
            append_decimal(&mut text, n + 101 * page);
            text.push(' ');
        }
        let weight: u64 = text.bytes().map(u64::from).sum();
        checksum += weight + 17 * text.len() as u64;
    }
    println!("{checksum}");
}
