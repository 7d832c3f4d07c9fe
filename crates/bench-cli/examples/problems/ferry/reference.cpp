// A breadth-first search from the harbour, in which land is entered and never left.
#include <iostream>
#include <queue>
#include <string>
#include <vector>

int main() {
    std::ios::sync_with_stdio(false);
    int height, width, queries, row, column;
    std::cin >> height >> width >> queries >> row >> column;
    std::vector<std::string> rows(height);
    for (std::string& line : rows) std::cin >> line;

    std::vector<std::vector<int>> moves(height, std::vector<int>(width, -1));
    std::queue<std::pair<int, int>> pending;
    pending.emplace(row - 1, column - 1);
    moves[row - 1][column - 1] = 0;
    for (; !pending.empty(); pending.pop()) {
        const auto [y, x] = pending.front();
        for (auto [down, across] : {std::pair{-1, 0}, {1, 0}, {0, -1}, {0, 1}}) {
            const int r = y + down, c = x + across;
            if (r < 0 || r >= height || c < 0 || c >= width || moves[r][c] >= 0) continue;
            moves[r][c] = moves[y][x] + 1;
            if (rows[r][c] == '.') pending.emplace(r, c);
        }
    }
    while (queries-- && std::cin >> row >> column) std::cout << moves[row - 1][column - 1] << '\n';
}
