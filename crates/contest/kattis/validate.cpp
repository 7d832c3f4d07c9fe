#include <algorithm>
#include <climits>

// Wide enough for the product of any two numbers of an input.
__extension__ typedef __int128 Number;
const Number NO_WALL = Number(LLONG_MAX) + 1;

// A result that is too large for that is taken as the largest, with its sign.
const Number HUGE_NUMBER = (Number(1) << 126) - 1 + (Number(1) << 126);
Number add(Number left, Number right) {
    Number result;
    if (__builtin_add_overflow(left, right, &result)) return left < 0 ? -HUGE_NUMBER : HUGE_NUMBER;
    return std::max(result, -HUGE_NUMBER);
}
Number multiply(Number left, Number right) {
    if (left == 0 || right == 0) return 0;
    const Number most = HUGE_NUMBER / (right < 0 ? -right : right);
    return -most <= left && left <= most ? left * right : (left < 0) != (right < 0) ? -HUGE_NUMBER : HUGE_NUMBER;
}
Number subtract(Number left, Number right) { return add(left, -right); }
Number quotient(Number left, Number right) { return right ? left / right : 0; }
Number rest(Number left, Number right) { return right ? left % right : 0; }
Number power(Number base, Number exponent) {
    if (exponent <= 0) return 1;
    Number root = power(base, exponent / 2);
    return multiply(multiply(root, root), exponent % 2 ? base : 1);
}

// The whole input, and how far it has been read.
std::string text;
size_t place = 0, line_start = 0;

size_t length(Number count) {
    require(0 <= count && count <= INT_MAX, "a length that is not negative");
    return count;
}

Number within(Number value, Number least, Number most) {
    require(least <= value && value <= most, "a number within its limits");
    return value;
}

void take(char byte, const char *rule) {
    require(place < text.size() && text[place] == byte, rule);
    place++;
}

void start_line() { line_start = place; }

void end_line() {
    take('\n', "the end of the line");
    line_number++;
    start_line();
}

void start_word() {
    if (place > line_start) take(' ', "one space between two values");
}

size_t word_length_at(size_t start) { return std::min(text.find_first_of(" \n", start), text.size()) - start; }
size_t next_word_length() { return word_length_at(std::min(place + (place > line_start), text.size())); }
Number lines_left() { return std::count(text.begin() + place, text.end(), '\n'); }

Number last_row_width(bool is_spaced) {
    require(text.size() > 1, "a grid");
    auto start = text.begin() + (text.rfind('\n', text.size() - 2) + 1);
    return is_spaced ? std::count(start, text.end(), ' ') + 1 : text.end() - start - 1;
}

// A number must be written in the one usual way.
Number take_number(Number least, Number most, Number exception = NO_WALL) {
    start_word();
    std::string word = text.substr(place, word_length_at(place));
    long long value = std::strtoll(word.c_str(), nullptr, 10);
    require(word == std::to_string(value), "a whole number");
    place += word.size();
    return value == exception ? exception : within(value, least, most);
}

void take_list(size_t count, Number least, Number most) {
    while (count--) take_number(least, most);
}

size_t take_letter(const std::string &letters) {
    size_t index = place < text.size() ? letters.find(text[place++]) : std::string::npos;
    require(index != std::string::npos, "one of the problem's letters");
    return index;
}

void take_word(size_t count, const std::string &letters) {
    if (count > 0) start_word();
    while (count--) take_letter(letters);
}

// A letter is its index among the problem's: 0 for the floor, and 1 for a wall. Numbers are not kept.
struct Cells {
    int height, width;
    std::vector<int> letters;
    std::vector<Number> counts;
    int at(int row, int column) const { return letters[size_t(row) * width + column]; }
};

Cells read_letters(Number height, Number width, const std::string &letters, bool is_spaced) {
    Cells cells{int(height), int(width), {}, std::vector<Number>(letters.size())};
    for (int row = 0; row < height; row++, end_line())
        for (int column = 0; column < width; column++) {
            if (is_spaced) start_word();
            cells.letters.push_back(take_letter(letters));
            cells.counts[cells.letters.back()]++;
        }
    return cells;
}

Cells read_numbers(Number height, Number width, Number least, Number most, Number wall) {
    for (int row = 0; row < height; row++, end_line())
        for (int column = 0; column < width; column++) take_number(least, most, wall);
    return {int(height), int(width), {}, {}};
}

Number count_of(const Cells &cells, const std::vector<int> &letters) {
    Number count = 0;
    for (int letter : letters) count += cells.counts[letter];
    return count;
}

void check_count(Number count, Number least, Number most) {
    require(least <= count && count <= most, "each letter as often as the statement allows");
}

void check_each_letter(const Cells &cells, Number used, Number least, Number most) {
    for (int letter = 0; letter < int(cells.counts.size()); letter++)
        check_count(cells.counts[letter], letter < used ? least : 0, letter < used ? most : 0);
}

void check_edges(const Cells &cells, int border, bool has_open_start, bool has_open_goal) {
    const int last_row = cells.height - 1, last_column = cells.width - 1;
    require(cells.height > 2 * border && cells.width > 2 * border, "room inside the border");
    for (int row = 0; border && row <= last_row; row++)
        for (int column = 0; column <= last_column; column++)
            require(cells.at(row, column) == 1 || (row % last_row && column % last_column), "a border of walls");
    require(!has_open_start || cells.at(border, border) == 0, "floor at the top left");
    require(!has_open_goal || cells.at(last_row - border, last_column - border) == 0, "floor at the bottom right");
}

// With no `letters`, any cell will do.
void check_positions(const Cells &cells, const std::vector<Number> &rows, const std::vector<Number> &columns, int first,
                     const std::vector<int> &letters) {
    for (size_t line = 0; line < rows.size(); line++) {
        const Number row = rows[line] - first, column = columns[line] - first;
        require(0 <= row && row < cells.height && 0 <= column && column < cells.width, "a position on the grid");
        require(letters.empty() || std::count(letters.begin(), letters.end(), cells.at(row, column)),
                "a position on its letters");
    }
}

void read_boards(void (*read_board)(), bool is_counted, std::string closing_line, long long most_boards) {
    for (int byte; (byte = std::getchar()) != EOF;) text += static_cast<char>(byte);
    long long boards = 0, count = 0;
    if (is_counted) count = take_number(1, most_boards), end_line();
    if (!closing_line.empty()) closing_line += '\n';
    while (is_counted ? boards < count : text.compare(place, std::string::npos, closing_line) != 0) {
        require(++boards <= most_boards, "no more boards");
        read_board();
    }
    require(boards > 0, "at least one board");
    require(place + closing_line.size() == text.size(), "the end of the file");
}
