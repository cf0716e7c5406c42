/* Runs a command with its output thrown away, and prints its exit status, processor seconds, wall
 * seconds and peak KiB. It is a program of its own because a child's peak memory starts from that
 * of its parent. */
#define _POSIX_C_SOURCE 200809L

#include <stdio.h>
#include <stdlib.h>
#include <sys/resource.h>
#include <sys/wait.h>
#include <time.h>
#include <unistd.h>

enum { CANNOT_RUN = 127 };

static double now(void) {
    struct timespec time;
    clock_gettime(CLOCK_MONOTONIC, &time);
    return (double)time.tv_sec + (double)time.tv_nsec / 1e9;
}

static double seconds(struct timeval time) {
    return (double)time.tv_sec + (double)time.tv_usec / 1e6;
}

int main(int count, char **arguments) {
    if (count < 2) return EXIT_FAILURE;
    const double started = now();
    const pid_t child = fork();
    if (child == 0) {
        if (freopen("/dev/null", "w", stdout)) execvp(arguments[1], arguments + 1);
        _exit(CANNOT_RUN);
    }
    int status = 0;
    if (child < 0 || waitpid(child, &status, 0) < 0 || !WIFEXITED(status)) return EXIT_FAILURE;
    struct rusage usage;
    getrusage(RUSAGE_CHILDREN, &usage);
    printf("%d %f %f %ld\n", WEXITSTATUS(status), seconds(usage.ru_utime) + seconds(usage.ru_stime),
           now() - started, usage.ru_maxrss);
    return EXIT_SUCCESS;
}
