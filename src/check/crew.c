#include "check/crew.h"

#include <string.h>

#include "support/os.h"

enum { MOST_WORKERS = 256 };

static pf_status read_and_list(void *context, const pf_allocator *allocator, const char *path,
                               char **bytes, size_t *size, pf_error *error) {
    pf_worker *worker = context;
    uint32_t number = 0;
    PF_TRY(pf_index_add(&worker->paths_read, path, strlen(path) + 1, &number));
    return worker->files.read(worker->files.context, allocator, path, bytes, size, error);
}

static pf_status hire(pf_crew *crew, pf_worker *worker) {
    const pf_files disk = {.read = pf_os_read, .on_disk = true};
    *worker = (pf_worker){
        .files = crew->options->files ? *crew->options->files : disk,
        .paths_read.allocator = crew->allocator,
        .notes = {.arena.allocator = crew->allocator, .names.allocator = crew->allocator},
    };
    const pf_files listing = {read_and_list, worker, worker->files.on_disk};
    const bool lists = crew->options->lists_files_read;
    return pf_loader_create(&crew->allocator, lists ? &listing : &worker->files, &worker->loader);
}

pf_status pf_crew_init(pf_crew *crew, const pf_allocator *allocator,
                       const pf_batch_options *options) {
    const size_t count = options->run ? PF_MIN(PF_MAX(options->jobs, 1), MOST_WORKERS) : 1;
    *crew = (pf_crew){.allocator = *allocator,
                      .options = options,
                      .workers = pf_allocate(allocator, count, sizeof *crew->workers)};
    if (!crew->workers) return PF_NO_MEMORY;
    while (crew->count < count) PF_TRY(hire(crew, &crew->workers[crew->count++]));
    return PF_OK;
}

void pf_crew_free(pf_crew *crew) {
    for (size_t i = 0; i < crew->count; i++) {
        pf_loader_destroy(crew->workers[i].loader);
        pf_index_free(&crew->workers[i].paths_read);
        pf_config_notes_free(&crew->workers[i].notes);
    }
    pf_free(&crew->allocator, crew->workers);
}

typedef struct {
    pf_crew *crew;
    pf_task *task;
    void *context;
    size_t count;
    _Atomic size_t next;
    _Atomic pf_status status;
} shift;

static void work(void *context, size_t worker) {
    shift *job = context;
    for (size_t index; job->status == PF_OK && (index = job->next++) < job->count;) {
        const pf_status status = job->task(job->context, &job->crew->workers[worker], index);
        if (status != PF_OK) job->status = status;
    }
}

pf_status pf_crew_run(pf_crew *crew, size_t count, pf_task *task, void *context) {
    shift job = {.crew = crew, .task = task, .context = context, .count = count};
    const size_t workers = PF_MIN(crew->count, count);
    if (workers > 1)
        crew->options->run(workers, work, &job);
    else
        work(&job, 0);
    return job.status;
}

pf_status pf_crew_gather(pf_crew *crew) {
    pf_worker *first = &crew->workers[0];
    for (const pf_worker *worker = first + 1; worker < crew->workers + crew->count; worker++) {
        PF_TRY(pf_merge_notes(&first->notes, &worker->notes));
        for (uint32_t i = 0, number = 0; i < worker->paths_read.count; i++) {
            size_t size = 0;
            const void *path = pf_index_key(&worker->paths_read, i, &size);
            PF_TRY(pf_index_add(&first->paths_read, path, size, &number));
        }
    }
    return PF_OK;
}
