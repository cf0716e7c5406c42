#include "check/batch/pool.h"

#include <string.h>

#include "base/os.h"

enum { MOST_WORKERS = 256 };

static pf_status read_and_list(void *context, const pf_allocator *allocator, const char *path,
                               char **bytes, size_t *size, pf_error *error) {
    pf_worker *worker = context;
    uint32_t number = 0;
    PF_TRY(pf_index_add(&worker->paths_read, path, strlen(path) + 1, &number));
    return worker->files.read(worker->files.context, allocator, path, bytes, size, error);
}

static pf_status init_worker(pf_pool *pool, pf_worker *worker) {
    const pf_files disk = {.read = pf_os_read, .on_disk = true};
    *worker = (pf_worker){
        .files = pool->options->files ? *pool->options->files : disk,
        .paths_read.allocator = pool->allocator,
        .notes = {.arena.allocator = pool->allocator, .names.allocator = pool->allocator},
    };
    const pf_files listing = {read_and_list, worker, worker->files.on_disk};
    const bool lists = pool->options->lists_files_read;
    return pf_loader_create(&pool->allocator, lists ? &listing : &worker->files, &worker->loader);
}

pf_status pf_pool_init(pf_pool *pool, const pf_allocator *allocator,
                       const pf_batch_options *options) {
    const size_t count = options->run ? PF_MIN(PF_MAX(options->jobs, 1), MOST_WORKERS) : 1;
    *pool = (pf_pool){.allocator = *allocator,
                      .options = options,
                      .workers = pf_allocate(allocator, count, sizeof *pool->workers)};
    if (!pool->workers) return PF_NO_MEMORY;
    while (pool->count < count) PF_TRY(init_worker(pool, &pool->workers[pool->count++]));
    return PF_OK;
}

void pf_pool_free(pf_pool *pool) {
    for (size_t i = 0; i < pool->count; i++) {
        pf_loader_destroy(pool->workers[i].loader);
        pf_index_free(&pool->workers[i].paths_read);
        pf_config_notes_free(&pool->workers[i].notes);
    }
    pf_free(&pool->allocator, pool->workers);
}

typedef struct {
    pf_pool *pool;
    pf_task *task;
    void *context;
    size_t count;
    _Atomic size_t next;
    _Atomic pf_status status;
} shared_job;

static void work(void *context, size_t worker) {
    shared_job *job = context;
    for (size_t index; job->status == PF_OK && (index = job->next++) < job->count;) {
        const pf_status status = job->task(job->context, &job->pool->workers[worker], index);
        if (status != PF_OK) job->status = status;
    }
}

pf_status pf_pool_run(pf_pool *pool, size_t count, pf_task *task, void *context) {
    shared_job job = {.pool = pool, .task = task, .context = context, .count = count};
    const size_t workers = PF_MIN(pool->count, count);
    if (workers > 1)
        pool->options->run(workers, work, &job);
    else
        work(&job, 0);
    return job.status;
}

pf_status pf_pool_gather(pf_pool *pool) {
    pf_worker *first = &pool->workers[0];
    for (const pf_worker *worker = first + 1; worker < pool->workers + pool->count; worker++) {
        PF_TRY(pf_merge_notes(&first->notes, &worker->notes));
        for (uint32_t i = 0, number = 0; i < worker->paths_read.count; i++) {
            size_t size = 0;
            const void *path = pf_index_key(&worker->paths_read, i, &size);
            PF_TRY(pf_index_add(&first->paths_read, path, size, &number));
        }
    }
    return PF_OK;
}
