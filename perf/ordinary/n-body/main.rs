// n-body: `size` bodies attract each other for a number of steps. Prints their kinetic energy in millionths.
const STEPS: u32 = 200;
const TICK: f64 = 0.001;
const SOFTENING: f64 = 0.01;

struct Random {
    state: u64,
}

impl Random {
    fn below(&mut self, limit: u64) -> u64 {
        self.state = self.state.wrapping_mul(6364136223846793005).wrapping_add(1442695040888963407);
        (self.state >> 33) % limit
    }
}

#[derive(Clone, Copy, Default)]
struct Vec3 {
    x: f64,
    y: f64,
    z: f64,
}

impl Vec3 {
    fn plus(self, other: Vec3) -> Vec3 {
        Vec3 { x: self.x + other.x, y: self.y + other.y, z: self.z + other.z }
    }

    fn minus(self, other: Vec3) -> Vec3 {
        Vec3 { x: self.x - other.x, y: self.y - other.y, z: self.z - other.z }
    }

    fn times(self, factor: f64) -> Vec3 {
        Vec3 { x: self.x * factor, y: self.y * factor, z: self.z * factor }
    }

    fn squared(self) -> f64 {
        self.x * self.x + self.y * self.y + self.z * self.z
    }
}

struct Body {
    position: Vec3,
    velocity: Vec3,
    mass: f64,
}

fn fraction(random: &mut Random) -> f64 {
    random.below(1000000) as f64 / 1000000.0
}

fn random_body(random: &mut Random) -> Body {
    let position = Vec3 { x: fraction(random), y: fraction(random), z: fraction(random) };
    Body { position, velocity: Vec3::default(), mass: fraction(random) }
}

fn advance(bodies: &mut [Body]) {
    for i in 0..bodies.len() {
        for j in i + 1..bodies.len() {
            let apart = bodies[i].position.minus(bodies[j].position);
            let squared = apart.squared() + SOFTENING;
            let pull = TICK / (squared * squared.sqrt());
            bodies[i].velocity = bodies[i].velocity.minus(apart.times(bodies[j].mass * pull));
            bodies[j].velocity = bodies[j].velocity.plus(apart.times(bodies[i].mass * pull));
        }
    }
    for body in bodies {
        body.position = body.position.plus(body.velocity.times(TICK));
    }
}

fn kinetic_energy(bodies: &[Body]) -> f64 {
    bodies.iter().map(|body| 0.5 * body.mass * body.velocity.squared()).sum()
}

fn main() {
    let size: usize = std::env::args().nth(1).unwrap().parse().unwrap();
    let mut random = Random { state: 1 };
    let mut bodies: Vec<Body> = (0..size).map(|_| random_body(&mut random)).collect();
    for _ in 0..STEPS {
        advance(&mut bodies);
    }
    println!("{}", (kinetic_energy(&bodies) * 1000000.0) as i64);
}
