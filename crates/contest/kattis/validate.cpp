std::string read_line() {
    std::string line;
    for (int byte; (byte = std::getchar()) != '\n'; line += static_cast<char>(byte)) require(byte != EOF, "a whole line");
    return line;
}

// Takes a number from the front of `line`, written in the one usual way, and then the byte `after`.
long long take_number(std::string &line, long long least, long long most, char after) {
    long long value = std::strtoll(line.c_str(), nullptr, 10);
    std::string written = std::to_string(value) + after;
    require((line + '\n').compare(0, written.size(), written) == 0, "whole numbers with one space between them");
    require(least <= value && value <= most, "a number within its limits");
    line.erase(0, written.size());
    return value;
}

std::string read_row(int width) {
    std::string line = read_line(), row;
    int stride = IS_SPACED ? 2 : 1;
    require(line.size() == size_t(stride * (width - 1) + 1), "a full row");
    for (size_t place = 0; place < line.size(); place++) {
        bool is_cell = place % stride == 0;
        require(is_cell ? LETTERS.find(line[place]) != std::string::npos : line[place] == ' ', "the problem's letters");
        if (is_cell) row += line[place];
    }
    line_number++;
    return row;
}

// `line` is the first of its header.
void check_board(std::string line) {
    int height = 0, width = 0;
    for (const Number &number : HEADER) {
        long long value = take_number(line, number.least, number.most, number.after);
        if (number.is_height) height = value;
        if (number.is_width) width = value;
        line_number += number.after == '\n';
        if (number.after == '\n' && &number != &HEADER.back()) line = read_line();
    }
    Grid grid;
    while (int(grid.size()) < height) grid.push_back(read_row(width));
    for (const Mark &mark : MARKS) {
        unsigned long long count = cells_of(grid, mark.letter).size();
        require(mark.least <= count && count <= mark.most, "each letter as often as the statement allows");
    }
    require(height > 2 * BORDER && width > 2 * BORDER, "room inside the border");
    for (int row = 0; BORDER && row < height; row++)
        for (int column = 0; column < width; column++)
            require(grid[row][column] == WALL || (row % (height - 1) && column % (width - 1)), "a border of walls");
    require(!HAS_OPEN_START || grid[BORDER][BORDER] == FLOOR, "floor at the top left");
    require(!HAS_OPEN_GOAL || grid[height - 1 - BORDER][width - 1 - BORDER] == FLOOR, "floor at the bottom right");
}

bool is_at_end() { return std::ungetc(std::getchar(), stdin) == EOF; }

int main() {
    long long boards = 0, count = 0;
    if (IS_COUNTED) {
        std::string line = read_line();
        count = take_number(line, 1, MOST_BOARDS, '\n');
        line_number++;
    }
    while (IS_COUNTED ? boards < count : !CLOSING_LINE.empty() || !is_at_end()) {
        std::string line = read_line();
        if (!CLOSING_LINE.empty() && line == CLOSING_LINE) break;
        require(++boards <= MOST_BOARDS, "no more boards");
        check_board(line);
    }
    require(boards > 0, "at least one board");
    require(is_at_end(), "the end of the file");
    return VALID;
}
