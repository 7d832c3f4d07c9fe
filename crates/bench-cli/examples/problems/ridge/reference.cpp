// Dijkstra's algorithm, where a step costs what it climbs.
#include <algorithm>
#include <iostream>
#include <queue>
#include <tuple>
#include <vector>

int main() {
    std::ios::sync_with_stdio(false);
    int height, width;
    long long steepest;
    std::cin >> height >> width >> steepest;
    std::vector<std::vector<long long>> level(height, std::vector<long long>(width));
    for (auto& row : level)
        for (long long& cell : row) std::cin >> cell;

    using Visit = std::tuple<long long, int, int>;
    std::priority_queue<Visit, std::vector<Visit>, std::greater<>> pending;
    std::vector<std::vector<bool>> is_done(height, std::vector<bool>(width));
    for (pending.emplace(0, 0, 0); !pending.empty();) {
        const auto [climb, y, x] = pending.top();
        pending.pop();
        if (y == height - 1 && x == width - 1) return std::cout << climb << '\n', 0;
        if (is_done[y][x]) continue;
        is_done[y][x] = true;
        for (auto [r, c] : {std::pair{y - 1, x}, {y + 1, x}, {y, x - 1}, {y, x + 1}})
            if (r >= 0 && r < height && c >= 0 && c < width && level[r][c] - level[y][x] <= steepest)
                pending.emplace(climb + std::max(0LL, level[r][c] - level[y][x]), r, c);
    }
    std::cout << "-1\n";
}
