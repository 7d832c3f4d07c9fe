int main() {
    int frames = 0;
    while (true) {
        int height = read_number(50, ' '), width = read_number(50, '\n');
        if (height == 0 && width == 0) break;
        require(height >= 3 && width >= 3, "sides of at least 3");
        require(++frames <= 30, "at most 30 frames");
        Grid grid = read_grid(height, width, "Xo*.");
        require(cells_of(grid, '.').size() == 2, "exactly two open squares");
        std::vector<Cell> king = cells_of(grid, 'X');
        require(!king.empty(), "a king");
        auto [row, column] = king[0];
        std::vector<Cell> square = {{row, column}, {row, column + 1}, {row + 1, column}, {row + 1, column + 1}};
        require(king == square, "one king of 2x2");
    }
    require(frames > 0, "at least one frame");
    require(std::getchar() == EOF, "the end of the file");
    return VALID;
}
