// maze: breadth-first searches from several cells of a grid, `size` cells on a side, with walls at random.
const SEARCHES: u32 = 12;
const UNSEEN: i32 = -1;
const STEPS: [(i32, i32); 4] = [(1, 0), (0, 1), (-1, 0), (0, -1)];

struct Random {
    state: u64,
}

impl Random {
    fn below(&mut self, limit: u64) -> u64 {
        self.state = self.state.wrapping_mul(6364136223846793005).wrapping_add(1442695040888963407);
        (self.state >> 33) % limit
    }
}

#[derive(Clone, Copy)]
struct Cell {
    x: i32,
    y: i32,
}

struct Maze {
    side: i32,
    walls: Vec<bool>,
}

impl Maze {
    fn index(&self, cell: Cell) -> usize {
        (cell.y * self.side + cell.x) as usize
    }

    fn is_open(&self, cell: Cell) -> bool {
        (0..self.side).contains(&cell.x) && (0..self.side).contains(&cell.y) && !self.walls[self.index(cell)]
    }
}

// Returns the sum of the distances to all the cells that can be reached.
fn search(maze: &Maze, start: Cell, distances: &mut [i32], queue: &mut Vec<Cell>) -> i64 {
    distances.fill(UNSEEN);
    distances[maze.index(start)] = 0;
    queue.clear();
    queue.push(start);
    let (mut total, mut head) = (0, 0);
    while let Some(&cell) = queue.get(head) {
        head += 1;
        let distance = distances[maze.index(cell)];
        total += i64::from(distance);
        for (dx, dy) in STEPS {
            let next = Cell { x: cell.x + dx, y: cell.y + dy };
            if maze.is_open(next) && distances[maze.index(next)] == UNSEEN {
                distances[maze.index(next)] = distance + 1;
                queue.push(next);
            }
        }
    }
    total
}

fn main() {
    let size: usize = std::env::args().nth(1).unwrap().parse().unwrap();
    let mut random = Random { state: 1 };
    let maze = Maze { side: size as i32, walls: (0..size * size).map(|_| random.below(100) < 30).collect() };
    let mut distances = vec![UNSEEN; size * size];
    let mut queue = Vec::with_capacity(size * size);
    for _ in 0..SEARCHES {
        let start = Cell { x: random.below(size as u64) as i32, y: random.below(size as u64) as i32 };
        println!("{}", search(&maze, start, &mut distances, &mut queue));
    }
}
