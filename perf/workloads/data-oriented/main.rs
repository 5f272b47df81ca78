// data-oriented: a million balls bounce in a square court; each coordinate and speed has its own array.
const BALLS: usize = 1_000_000;
const TICKS: usize = 120;
const EDGE: i32 = 1199;

fn column(stride: i32, period: i32, offset: i32) -> Vec<i32> {
    (0..BALLS).map(|k| k as i32 * stride % period - offset).collect()
}

fn advance(place: &mut i32, speed: &mut i32) {
    let mut next = *place + *speed;
    if next > EDGE {
        next = 2 * EDGE - next;
        *speed = -*speed;
    } else if next < 0 {
        next = -next;
        *speed = -*speed;
    }
    *place = next;
}

fn main() {
    let mut east = column(1, 1200, 0);
    let mut north = column(7, 1200, 0);
    let mut east_speed = column(1, 9, 4);
    let mut north_speed = column(3, 7, 3);
    for _ in 0..TICKS {
        for k in 0..BALLS {
            advance(&mut east[k], &mut east_speed[k]);
            advance(&mut north[k], &mut north_speed[k]);
        }
    }
    let checksum: i64 = east.iter().zip(&north).map(|(&e, &n)| i64::from(e) * i64::from(n)).sum();
    println!("{checksum}");
}
