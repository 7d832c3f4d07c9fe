// Dijkstra's algorithm on the crate's rectangle and the direction of its last move. O(HW log HW).
#include <array>
#include <iostream>
#include <queue>
#include <string>
#include <vector>

int main() {
    int height, width;
    std::cin >> height >> width;
    std::vector<std::string> grid(height);
    for (std::string &row : grid) std::cin >> row;
    auto is_free = [&](int row, int column) {
        return row >= 0 && row < height && column >= 0 && column < width && grid[row][column] != 'B';
    };

    const int STEP[4][2] = {{-1, 0}, {1, 0}, {0, -1}, {0, 1}}, NO_MOVE = 4;
    // Energy, top row, left column, rows covered, columns covered, last direction.
    using Entry = std::array<int, 6>;
    std::priority_queue<Entry, std::vector<Entry>, std::greater<Entry>> queue;
    for (int row = 0; row < height; row++)
        for (int column = 0; column < width; column++)
            if (grid[row][column] == 'S') queue.push({0, row, column, 1, 1, NO_MOVE});

    std::vector<bool> settled(height * width * 4 * 5);
    while (!queue.empty()) {
        auto [energy, row, column, rows, columns, last] = queue.top();
        queue.pop();
        int state = (((row * width + column) * 2 + rows - 1) * 2 + columns - 1) * 5 + last;
        if (settled[state]) continue;
        settled[state] = true;
        int tall = 2 / (rows * columns);
        if (tall == 2 && grid[row][column] == 'E') {
            std::cout << energy << '\n';
            return 0;
        }
        for (int direction = 0; direction < 4; direction++) {
            if (direction == last) continue;
            auto [down, right] = STEP[direction];
            // Tipping swaps the crate's height with its length along the move.
            int new_rows = down ? tall : rows, new_columns = right ? tall : columns;
            int new_row = row + down * (down > 0 ? rows : new_rows);
            int new_column = column + right * (right > 0 ? columns : new_columns);
            int cost = tall == 2 ? 1 : new_rows * new_columns == 2 ? 2 : 3;
            if (is_free(new_row, new_column) && is_free(new_row + new_rows - 1, new_column + new_columns - 1))
                queue.push({energy + cost, new_row, new_column, new_rows, new_columns, direction});
        }
    }
    std::cout << "impossible\n";
}
