// A contestant's solution, with one fault switched on by its argument. `list` prints the faults.
#include <algorithm>
#include <iostream>
#include <set>
#include <string>
#include <vector>

int main(int count, char** arguments) {
    const std::string fault = count > 1 ? arguments[1] : "right";
    if (fault == "list") return std::cout << "infinity-is-2e9\nnever-goes-north\nstops-when-the-goal-is-seen\n", 0;

    std::ios::sync_with_stdio(false);
    int height, width;
    long long steepest;
    std::cin >> height >> width >> steepest;
    std::vector<long long> level(height * width);
    for (long long& cell : level) std::cin >> cell;

    const long long infinity = fault == "infinity-is-2e9" ? 2e9 : 4e18;
    const int goal = height * width - 1;
    std::vector<long long> climb(level.size(), infinity);
    std::set<std::pair<long long, int>> pending{{climb[0] = 0, 0}};
    while (!pending.empty() && !(fault == "stops-when-the-goal-is-seen" && climb[goal] < infinity)) {
        const int from = pending.extract(pending.begin()).value().second;
        std::vector<int> near;
        if (from >= width && fault != "never-goes-north") near.push_back(from - width);
        if (from + width <= goal) near.push_back(from + width);
        if (from % width > 0) near.push_back(from - 1);
        if (from % width + 1 < width) near.push_back(from + 1);
        for (int to : near) {
            const long long rise = std::max(0LL, level[to] - level[from]);
            if (rise > steepest || climb[from] + rise >= climb[to]) continue;
            pending.erase({climb[to], to});
            pending.emplace(climb[to] = climb[from] + rise, to);
        }
    }
    std::cout << (climb[goal] < infinity ? climb[goal] : -1) << '\n';
}
