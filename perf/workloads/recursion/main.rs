// recursion: a Fibonacci-shaped call tree. The trail differs along every path, so calls cannot be merged.
const HEIGHT: u64 = 40;

fn descend(height: u64, trail: u64) -> u64 {
    if height < 2 { return trail & 15; }
    descend(height - 1, 2 * trail) + descend(height - 2, 2 * trail + 1)
}

fn main() {
    println!("{}", descend(HEIGHT, 1));
}
