// usage: dependences_containers TASKS INSTANCES
#include <advisor-annotate.h>

#include <algorithm>
#include <cstdio>
#include <map>
#include <string>
#include <vector>

static void score(const std::map<std::string, int> &weights, int round, std::vector<long> &scores)
{
    ANNOTATE_SITE_BEGIN(score);
    for (size_t i = 0; i < scores.size(); i++) {
        ANNOTATE_ITERATION_TASK(entry);
        std::vector<int> found;
        for (size_t k = 0; k < 20; k++)
            found.push_back( // NOLINT(performance-inefficient-vector-operation)
                weights.at("word " + std::to_string((i * 31 + k * k + round) % weights.size())));
        std::sort(found.begin(), found.end());
        scores[i] += found[found.size() / 2];
    }
    ANNOTATE_SITE_END();
}

int main(int count, char **words)
{
    if (count != 3)
        return 2;
    std::map<std::string, int> weights;
    for (int i = 0; i < 500; i++)
        weights["word " + std::to_string(i)] = i * 7919 % 101;
    std::vector<long> scores(std::stoul(words[1]));
    for (int round = std::stoi(words[2]); round > 0; round--)
        score(weights, round, scores);
    std::printf("%ld\n", scores[0]);
}
