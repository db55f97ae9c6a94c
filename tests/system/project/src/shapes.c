unsigned perimeter(unsigned width, unsigned height) {
  return 2 * (width + height);
}

unsigned mean(unsigned total, unsigned count) {
  if (count == 0)
    return 0;
  unsigned rounded = total + count / 2;
  return rounded / count;
}

unsigned mean_side(unsigned total, unsigned shapes) {
  return mean(total, shapes) >> 2;
}
