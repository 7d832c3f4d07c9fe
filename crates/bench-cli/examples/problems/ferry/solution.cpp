// A contestant's solution, with one fault switched on by its argument. `list` prints the faults.
#include <deque>
#include <iostream>
#include <string>
#include <vector>

int main(int count, char** arguments) {
    const std::string fault = count > 1 ? arguments[1] : "right";
    if (fault == "list") return std::cout << "lands-round-the-edge\nwalks-on-from-a-landing\ncounts-in-16-bits\n", 0;

    std::ios::sync_with_stdio(false);
    int height, width, queries, row, column;
    std::cin >> height >> width >> queries >> row >> column;
    std::string cells;
    for (std::string line; int(cells.size()) < height * width && std::cin >> line;) cells += line;
    const auto neighbours = [&](int cell, bool wraps) {
        std::vector<int> near;
        if (cell >= width) near.push_back(cell - width);
        if (cell + width < height * width) near.push_back(cell + width);
        if (wraps ? cell > 0 : cell % width > 0) near.push_back(cell - 1);
        if (cell % width + 1 < width) near.push_back(cell + 1);
        return near;
    };

    std::vector<int> moves(cells.size(), -1);
    std::deque<int> pending{(row - 1) * width + column - 1};
    for (moves[pending[0]] = 0; !pending.empty(); pending.pop_front())
        for (int next : neighbours(pending[0], false))
            if (cells[next] == '.' && moves[next] < 0) moves[next] = moves[pending[0]] + 1, pending.push_back(next);

    while (queries-- && std::cin >> row >> column) {
        const int cell = (row - 1) * width + column - 1;
        int best = moves[cell];
        if (cells[cell] == '#')
            for (int water : neighbours(cell, fault == "lands-round-the-edge"))
                if (moves[water] >= 0 && (best < 0 || moves[water] + 1 < best)) best = moves[water] + 1;
        if (fault == "walks-on-from-a-landing") moves[cell] = best;
        std::cout << (fault == "counts-in-16-bits" ? short(best) : best) << '\n';
    }
}
