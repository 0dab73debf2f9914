/* What the program needs of MPI. It lives in a module that is loaded only under an MPI launcher, so
 * that no other command pays for libmpi or depends on it. A failed call ends the whole job. */
#pragma once

#include <stdbool.h>

typedef struct cli_mpi_place {
    int rank, size;
    int neighbours; /* Ranks on this machine, this one among them. */
} cli_mpi_place;

/* Any thread may call, but only one at a time. */
typedef struct cli_mpi_link {
    bool (*join)(cli_mpi_place *place); /* False if MPI cannot be used from threads. */
    void (*send)(int rank, const void *bytes, int size);
    /* The sender's rank, or -1 at once if no message waits: MPI's own waiting spins a core. */
    int (*receive)(void *bytes, int size);
    void (*leave)(void);
    void (*abort)(void);
} cli_mpi_link;

extern const cli_mpi_link cli_mpi; /* The module's one symbol. */
