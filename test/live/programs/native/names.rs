mod geometry {
    pub struct Grid(pub Vec<u32>);

    impl Grid {
        #[inline(never)]
        pub fn fold(&self, seed: u32) -> u32 {
            self.0.iter().fold(seed, |x, cell| x.wrapping_mul(*cell).wrapping_add(x >> 7))
        }
    }
}

fn main() {
    let grid = geometry::Grid(vec![3; 20000]);
    println!("{}", (0..8000).fold(1, |x, _| grid.fold(x)));
}
