#include "link.h"

#include <mpi.h>
#include <stddef.h>

static bool join(cli_mpi_place *place) {
    int support;
    MPI_Comm machine;
    MPI_Init_thread(NULL, NULL, MPI_THREAD_SERIALIZED, &support);
    MPI_Comm_rank(MPI_COMM_WORLD, &place->rank);
    MPI_Comm_size(MPI_COMM_WORLD, &place->size);
    MPI_Comm_split_type(MPI_COMM_WORLD, MPI_COMM_TYPE_SHARED, 0, MPI_INFO_NULL, &machine);
    MPI_Comm_size(machine, &place->neighbours);
    MPI_Comm_free(&machine);
    return support >= MPI_THREAD_SERIALIZED;
}

static void send(int rank, const void *bytes, int size) {
    MPI_Send(bytes, size, MPI_BYTE, rank, 0, MPI_COMM_WORLD);
}

static int receive(void *bytes, int size) {
    int waiting;
    MPI_Status status;
    MPI_Iprobe(MPI_ANY_SOURCE, 0, MPI_COMM_WORLD, &waiting, &status);
    if (!waiting)
        return -1;
    MPI_Recv(bytes, size, MPI_BYTE, status.MPI_SOURCE, 0, MPI_COMM_WORLD, MPI_STATUS_IGNORE);
    return status.MPI_SOURCE;
}

static void leave(void) {
    MPI_Finalize();
}

static void abort_all(void) {
    MPI_Abort(MPI_COMM_WORLD, 1);
}

const cli_mpi_link cli_mpi = {join, send, receive, leave, abort_all};
