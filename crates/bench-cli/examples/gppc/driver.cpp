// Makes an external engine for gridrace of any entry to the classic track of the Grid-Based Path Planning
// Competition. Compile it in the entry's folder in place of main.cpp, with the flags and any further sources
// that the entry's Makefile has:
//
//     g++ -O3 -std=c++17 -I. -o engine path/to/driver.cpp $(ls *.cpp | grep -vx main.cpp)
//     gridrace bench arena.map.scen --engine astar --external entry=./engine
//
// It needs C++11 and POSIX, and takes the Entry.h of 2014 as well as today's.
//
// As in the competition, each map gets one new process for PreprocessMap, and another for PrepareForSearch and
// the queries, so an entry may leak or keep global state. If either crashes or exits, the driver ends the same
// way. They run in a folder under TMPDIR, which holds the index files and is removed afterwards. What an entry
// prints goes to standard error.
//
//     ready ns=     The time in PreprocessMap and PrepareForSearch, with their writing and reading of the index.
//     ready bytes=  The resident memory that PrepareForSearch added, or the size of the files that PreprocessMap
//                   wrote if that is more, since an entry may map them. Only Linux tells the former. Memory
//                   that is first touched in a query is not counted.
//     a query's ns= The time in GetPath, over all the calls that it asks for.
//
// The competition treats water as blocked, which is right for every query on land. A query within water is
// declined. One with a blocked end, or from land to water, is unreachable, and the entry does not see it.

#include <algorithm>
#include <cctype>
#include <cerrno>
#include <chrono>
#include <cmath>
#include <csignal>
#include <cstdint>
#include <cstdio>
#include <cstdlib>
#include <cstring>
#include <fstream>
#include <iostream>
#include <string>
#include <vector>

#include <fcntl.h>
#include <ftw.h>
#include <sys/mman.h>
#include <sys/stat.h>
#include <sys/wait.h>
#include <unistd.h>
#ifdef __linux__
#include <sys/prctl.h>
#endif

// Last, because older entries use the standard headers without including them.
#include "Entry.h"

namespace gridrace_driver {

[[noreturn]] void fail(const std::string &cause) {
    std::fprintf(stderr, "driver: %s\n", cause.c_str());
    _exit(2);
}

void require(bool succeeded, const char *action) {
    if (!succeeded) {
        const std::string cause = std::strerror(errno);
        fail(std::string("cannot ") + action + ": " + cause);
    }
}

template <typename Work> long long time_ns(Work work) {
    const auto began = std::chrono::steady_clock::now();
    work();
    return std::chrono::duration_cast<std::chrono::nanoseconds>(std::chrono::steady_clock::now() - began).count();
}

// Requests and replies

// Memory that the driver shares with its children. A child reads the queries itself, so that none is relayed,
// and what it has read ahead is still here for the driver.
struct Shared {
    char unread[1 << 16];
    std::size_t begin, end;
    long long preprocess_ns;
    // Tells a child that did its work from one whose entry called exit(0).
    bool child_finished;
};

Shared *shared;
int request_fd, reply_fd;

// Runs before the entry's static constructors, which may print too.
__attribute__((constructor(101))) void hide_streams_from_entry() {
    request_fd = fcntl(STDIN_FILENO, F_DUPFD_CLOEXEC, 3);
    reply_fd = fcntl(STDOUT_FILENO, F_DUPFD_CLOEXEC, 3);
    const int empty = open("/dev/null", O_RDONLY | O_CLOEXEC);
    require(request_fd >= 0 && reply_fd >= 0 && dup2(empty, STDIN_FILENO) >= 0 &&
                dup2(STDERR_FILENO, STDOUT_FILENO) >= 0,
            "redirect the standard streams");
}

// The length of the next line, once it is all in `unread`. It is npos at the end of input.
std::size_t await_line() {
    for (;;) {
        char *const first = shared->unread + shared->begin, *const last = shared->unread + shared->end;
        const std::size_t length = std::find(first, last, '\n') - first;
        if (first + length != last) return length;
        if (length == sizeof shared->unread) fail("a request is too long");
        std::memmove(shared->unread, first, length);
        shared->begin = 0;
        shared->end = length;
        const ssize_t count = read(request_fd, shared->unread + length, sizeof shared->unread - length);
        require(count >= 0 || errno == EINTR, "read a request");
        if (count > 0) shared->end += count;
        if (count == 0 && length == 0) return std::string::npos;
        if (count == 0) shared->unread[shared->end++] = '\n';
    }
}

// Takes the next request if it starts with `prefix`, and gives the rest of its line.
bool take_request(const std::string &prefix, std::string &rest) {
    const std::size_t length = await_line();
    if (length == std::string::npos) return false;
    const std::string line(shared->unread + shared->begin, length);
    if (line.compare(0, prefix.size(), prefix) != 0) return false;
    rest = line.substr(prefix.size());
    shared->begin += length + 1;
    return true;
}

void reply(std::string line) {
    line += '\n';
    for (std::size_t sent = 0; sent < line.size();) {
        const ssize_t count = write(reply_fd, line.data() + sent, line.size() - sent);
        require(count >= 0 || errno == EINTR, "write a reply");
        if (count > 0) sent += count;
    }
}

// Maps

enum class Terrain : char { Land, Water, Blocked };

struct Map {
    // The file's name, without its folder and extension.
    std::string name;
    int width = 0, height = 0;
    std::vector<Terrain> cells;

    Terrain at(int x, int y) const {
        const bool is_on_map = x >= 0 && x < width && y >= 0 && y < height;
        return is_on_map ? cells[std::size_t(y) * width + x] : Terrain::Blocked;
    }

    std::vector<bool> land() const {
        std::vector<bool> bits;
        for (Terrain cell : cells) bits.push_back(cell == Terrain::Land);
        return bits;
    }
};

// Gives the reason to decline the map, or an empty string.
std::string read_map(const std::string &path, Map &map) {
    std::ifstream file(path);
    std::string word;
    file >> word >> word >> word >> map.height >> word >> map.width >> word;
    if (!file || map.width < 1 || map.height < 1) return "cannot read a map's header from " + path;
    if (std::max(map.width, map.height) > INT16_MAX) return "the competition's coordinates have 16 bits";
    for (char letter; file >> letter;) {
        const int upper = std::toupper(static_cast<unsigned char>(letter));
        const bool is_land = upper == '.' || upper == 'G' || upper == 'S';
        map.cells.push_back(is_land ? Terrain::Land : upper == 'W' ? Terrain::Water : Terrain::Blocked);
    }
    if (map.cells.size() != std::size_t(map.width) * map.height) return "the map is not the size that it gives";
    map.name = path.substr(path.find_last_of('/') + 1);
    map.name = map.name.substr(0, map.name.find_last_of('.'));
    return "";
}

// Calling the entry

// The name that the competition gives an entry for its index. It passes for a string or for a C string.
struct IndexName : std::string {
    explicit IndexName(const Map &map) : std::string("index_data/" + std::string(GetName()) + "-" + map.name) {}
    operator const char *() const { return c_str(); }
};

void preprocess(const Map &map) {
    std::vector<bool> bits = map.land();
    IndexName index(map);
    shared->preprocess_ns = time_ns([&] { PreprocessMap(bits, map.width, map.height, index); });
}

// Leaves out repeated points, which the competition allows, and points inside a straight line.
std::vector<xyLoc> turning_points(const std::vector<xyLoc> &path) {
    std::vector<xyLoc> points;
    for (const xyLoc &next : path) {
        if (!points.empty() && points.back().x == next.x && points.back().y == next.y) continue;
        if (points.size() >= 2) {
            const xyLoc &before = points[points.size() - 2], &last = points.back();
            const long long dx = last.x - before.x, dy = last.y - before.y;
            const long long next_dx = next.x - last.x, next_dy = next.y - last.y;
            if (dx * next_dy == dy * next_dx && dx * next_dx + dy * next_dy > 0) points.pop_back();
        }
        points.push_back(next);
    }
    return points;
}

// A path that is wrong is passed on as it is, for gridrace to find.
std::string path_reply(xyLoc start, xyLoc goal, const std::vector<xyLoc> &path, long long ns) {
    std::vector<xyLoc> points = turning_points(path);
    if (points.empty()) points.push_back(start);
    const std::string time = " ns=" + std::to_string(ns);
    // Where there is no path, some entries give an empty one and some give the start alone.
    const bool stays_at_start = points.size() == 1 && points[0].x == start.x && points[0].y == start.y;
    if (stays_at_start && (start.x != goal.x || start.y != goal.y)) return "unreachable" + time;

    long double length = 0;
    std::string cells;
    xyLoc last = points[0];
    for (const xyLoc &point : points) {
        length += std::hypot(double(point.x - last.x), double(point.y - last.y));
        cells += ' ' + std::to_string(point.x) + ' ' + std::to_string(point.y);
        last = point;
    }
    char digits[64];
    std::snprintf(digits, sizeof digits, "%.8Lf", length);
    return digits + time + " path" + cells;
}

// `path` is the caller's so that it keeps its capacity between queries, as in the competition.
std::string answer(const Map &map, void *data, const std::string &query, std::vector<xyLoc> &path) {
    int start_x, start_y, goal_x, goal_y;
    if (std::sscanf(query.c_str(), "%d %d %d %d", &start_x, &start_y, &goal_x, &goal_y) != 4) {
        fail("a query needs four numbers, not: " + query);
    }
    const Terrain terrain = map.at(start_x, start_y);
    if (terrain == Terrain::Blocked || terrain != map.at(goal_x, goal_y)) return "unreachable ns=0";
    if (terrain == Terrain::Water) return "declined the competition has no paths in water";

    xyLoc start, goal;
    start.x = start_x;
    start.y = start_y;
    goal.x = goal_x;
    goal.y = goal_y;
    path.clear();
    // An entry that gives part of a path is called again with the same ends, and with the path so far.
    const long long ns = time_ns([&] {
        while (!GetPath(data, start, goal, path)) {}
    });
    return path_reply(start, goal, path, ns);
}

// Resident memory that no file backs, or 0 where the system does not tell.
long long resident_bytes() {
    long long total = 0, resident = 0, file_backed = 0;
    std::ifstream("/proc/self/statm") >> total >> resident >> file_backed;
    return (resident - file_backed) * sysconf(_SC_PAGESIZE);
}

long long bytes_in_working_folder() {
    static long long bytes;
    bytes = 0;
    const auto add = [](const char *, const struct stat *file, int kind, FTW *) -> int {
        if (kind == FTW_F) bytes += file->st_size;
        return 0;
    };
    nftw(".", add, 16, FTW_PHYS);
    return bytes;
}

void answer_queries(const Map &map) {
    std::vector<bool> bits = map.land();
    IndexName index(map);
    const long long index_bytes = bytes_in_working_folder(), resident_before = resident_bytes();
    void *data = nullptr;
    const long long load_ns = time_ns([&] { data = PrepareForSearch(bits, map.width, map.height, index); });
    const long long bytes = std::max(resident_bytes() - resident_before, index_bytes);
    reply("ready ns=" + std::to_string(shared->preprocess_ns + load_ns) + " bytes=" + std::to_string(bytes));

    std::vector<xyLoc> path;
    for (std::string query; take_request("query ", query);) reply(answer(map, data, query, path));
}

// Child processes

volatile std::sig_atomic_t running_child;

// With the signal passed on, the child dies of it, and the driver removes the folder before it does too.
void on_stop_signal(int number) {
    if (running_child > 0) {
        kill(running_child, number);
    } else {
        std::signal(number, SIG_DFL);
        std::raise(number);
    }
}

void flush_entry_output() {
    std::cout.flush();
    std::fflush(nullptr);
}

void remove_folder(const std::string &folder) {
    const auto remove_one = [](const char *path, const struct stat *, int, FTW *) -> int {
        std::remove(path);
        return 0;
    };
    nftw(folder.c_str(), remove_one, 16, FTW_DEPTH | FTW_PHYS);
}

// Does `work` in a new process inside `folder`. If that does not finish, the driver ends as it did.
void run_in_child(void (*work)(const Map &), const Map &map, const std::string &folder) {
    flush_entry_output();
    shared->child_finished = false;
    const pid_t child = fork();
    require(child >= 0, "start a process");
    if (child == 0) {
#ifdef __linux__
        // SIGKILL cannot be passed on.
        prctl(PR_SET_PDEATHSIG, SIGKILL);
#endif
        require(chdir(folder.c_str()) == 0, "enter the temporary folder");
        work(map);
        flush_entry_output();
        shared->child_finished = true;
        _exit(0);
    }
    running_child = child;
    int status = 0;
    while (waitpid(child, &status, 0) < 0) require(errno == EINTR, "wait for a process");
    running_child = 0;
    if (shared->child_finished) return;

    remove_folder(folder);
    if (WIFSIGNALED(status)) {
        std::signal(WTERMSIG(status), SIG_DFL);
        std::raise(WTERMSIG(status));
    }
    _exit(WIFEXITED(status) ? WEXITSTATUS(status) : 128 + WTERMSIG(status));
}

void serve_map(const Map &map) {
    const char *const parent = std::getenv("TMPDIR");
    std::string folder = std::string(parent && *parent ? parent : "/tmp") + "/gppc-XXXXXX";
    require(mkdtemp(&folder[0]) && mkdir((folder + "/index_data").c_str(), 0700) == 0, "make a folder in TMPDIR");
    run_in_child(preprocess, map, folder);
    run_in_child(answer_queries, map, folder);
    remove_folder(folder);
}

void serve() {
    void *const memory = mmap(nullptr, sizeof(Shared), PROT_READ | PROT_WRITE, MAP_SHARED | MAP_ANONYMOUS, -1, 0);
    require(memory != MAP_FAILED, "share memory");
    shared = static_cast<Shared *>(memory);
    for (int number : {SIGHUP, SIGINT, SIGTERM}) std::signal(number, on_stop_signal);

    std::string rest;
    while (take_request("map ", rest)) {
        Map map;
        const std::string reason = read_map(rest, map);
        if (reason.empty()) {
            serve_map(map);
        } else {
            do reply("declined " + reason);
            while (take_request("query ", rest));
        }
    }
    if (take_request("", rest)) fail("expected `map PATH` and then queries, not: " + rest);
}

} // namespace gridrace_driver

int main() { gridrace_driver::serve(); }
