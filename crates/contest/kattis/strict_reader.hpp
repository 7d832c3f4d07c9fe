// Reads standard input byte for byte. An input validator exits 42 for valid input, and 43 for any other.
#include <cstdio>
#include <cstdlib>
#include <string>
#include <utility>
#include <vector>

using Cell = std::pair<int, int>;
using Grid = std::vector<std::string>;

const int VALID = 42, INVALID = 43;
int line_number = 1;

void require(bool holds, const char *rule) {
    if (holds) return;
    std::fprintf(stderr, "line %d: expected %s\n", line_number, rule);
    std::exit(INVALID);
}

// A number from 0 to `most` with no sign or leading zero, and then the byte `after`.
int read_number(int most, char after) {
    int value = 0, digits = 0, byte;
    while ((byte = std::getchar()) >= '0' && byte <= '9') {
        require(digits++ == 0 || value > 0, "no leading zero");
        value = 10 * value + (byte - '0');
        require(value <= most, "a side within the limit");
    }
    require(digits > 0 && byte == after, "two numbers with one space between them");
    line_number += after == '\n';
    return value;
}

Grid read_grid(int height, int width, const std::string &letters) {
    Grid grid(height);
    for (std::string &row : grid) {
        for (int column = 0; column < width; column++) {
            row += static_cast<char>(std::getchar());
            require(letters.find(row.back()) != std::string::npos, "a full row of the puzzle's letters");
        }
        require(std::getchar() == '\n', "the end of the row");
        line_number++;
    }
    return grid;
}

// In reading order.
std::vector<Cell> cells_of(const Grid &grid, char letter) {
    std::vector<Cell> cells;
    for (size_t row = 0; row < grid.size(); row++)
        for (size_t column = 0; column < grid[row].size(); column++)
            if (grid[row][column] == letter) cells.emplace_back(row, column);
    return cells;
}

