extern "C" unsigned perimeter(unsigned width, unsigned height);

namespace geometry {
struct Square {
  unsigned side;
  unsigned outline() const { return perimeter(side, side); }
};

unsigned fence(unsigned side) {
  return Square{side}.outline();
}
} // namespace geometry

int main() {
  return geometry::fence(2) == 8 ? 0 : 1;
}
