int main() {
    int height = read_number(200, ' '), width = read_number(200, '\n');
    Grid grid = read_grid(height, width, ".BSE");
    require(cells_of(grid, 'S').size() == 1 && cells_of(grid, 'E').size() == 1, "one S and one E");
    require(std::getchar() == EOF, "the end of the file");
    return VALID;
}
