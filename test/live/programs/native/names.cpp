#include <vector>

namespace geometry {
template <typename T> struct Grid {
  std::vector<T> cells = std::vector<T>(20000, 3);
  __attribute__((noinline)) T fold(T seed) const {
    for (T cell : cells) seed = seed * cell + (seed >> 7);
    return seed;
  }
};
}

int main() {
  geometry::Grid<unsigned> grid;
  volatile unsigned x = 1;
  for (int round = 0; round < 8000; round++) x = grid.fold(x);
}
