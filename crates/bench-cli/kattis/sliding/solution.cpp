// Pawns are alike, so only the king and the open squares matter. After a king's step both open squares lie
// along the side that it left, which makes a state of the king's place and that side. Dijkstra's algorithm
// runs on those, and a breadth-first search from each open square prices the next step. O((HW)^2).
#include <algorithm>
#include <array>
#include <iostream>
#include <queue>
#include <string>
#include <vector>

// Cells are numbered row by row, in a grid with a border of obstacles.
const int PITCH = 52, CELLS = PITCH * PITCH, CORNER = PITCH + 1, FAR = 100000000;
const int STEP[4] = {-PITCH, PITCH, -1, 1};
// The two cells that the king enters with each step, from its top-left cell.
const int SIDE[4][2] = {{-PITCH, -PITCH + 1}, {2 * PITCH, 2 * PITCH + 1}, {-1, PITCH - 1}, {2, PITCH + 2}};

// The moves that take an open square from `start` to each cell beside the king, or FAR.
std::vector<int> walks(const std::string &frame, int king, int start) {
    std::vector<int> moves(CELLS, FAR), queue = {start};
    moves[start] = 0;
    int unmet = 0;
    for (auto &side : SIDE)
        for (int offset : side) unmet += frame[king + offset] != '*';
    for (size_t next = 0; next < queue.size() && unmet > 0; next++) {
        for (int step : STEP) {
            int cell = queue[next] + step, offset = cell - king;
            if (offset == 0 || offset == 1 || offset == PITCH || offset == PITCH + 1) {
                unmet--;
            } else if (frame[cell] != '*' && moves[cell] == FAR) {
                moves[cell] = moves[queue[next]] + 1;
                queue.push_back(cell);
            }
        }
    }
    return moves;
}

int fewest_moves(const std::string &frame) {
    // Moves, the king's top-left cell, the two open squares, and the state's number.
    using Entry = std::array<int, 5>;
    std::priority_queue<Entry, std::vector<Entry>, std::greater<Entry>> queue;
    queue.push({0, int(frame.find('X')), int(frame.find('.')), int(frame.rfind('.')), 0});
    std::vector<bool> settled(4 * CELLS);
    while (!queue.empty()) {
        auto [moves, king, first, second, state] = queue.top();
        queue.pop();
        if (king == CORNER) return moves;
        if (settled[state]) continue;
        settled[state] = true;
        std::vector<int> from_first = walks(frame, king, first), from_second = walks(frame, king, second);
        for (int direction = 0; direction < 4; direction++) {
            int one = king + SIDE[direction][0], other = king + SIDE[direction][1];
            int walk = std::min(from_first[one] + from_second[other], from_first[other] + from_second[one]);
            if (walk >= FAR) continue;
            int moved = king + STEP[direction];
            const int *behind = SIDE[direction ^ 1];
            queue.push({moves + walk + 1, moved, moved + behind[0], moved + behind[1], 4 * moved + direction});
        }
    }
    return -1;
}

int main() {
    int height, width;
    while (std::cin >> height >> width && height > 0) {
        std::string frame(CELLS, '*'), letters;
        for (int row = 0; row < height; row++) {
            std::cin >> letters;
            frame.replace(CORNER + row * PITCH, width, letters);
        }
        std::cout << fewest_moves(frame) << '\n';
    }
}
