/* Arrays and tensors as the arguments of a kernel. Nothing is copied. */
#ifndef BINDING_ARRAYS_H
#define BINDING_ARRAYS_H

#include "binding.h"
#include "everyshape/native.h"

/* For messages. */
typedef struct {
  const char *kernel;
  const es_native_parameter *parameter;
} destination;

/* What a call holds of its arrays, so that they keep their memory. */
typedef struct loan loan;

/* Fills in the argument, and adds to the list of loans. */
bool borrow_array(PyObject *object, destination to, es_native_argument *argument, loan **loans);
/* If the kernel has run, autograd is told of the tensors that it has written. */
bool return_loans(loan *loans, bool has_run);

/* Fills in the argument for a torch.Tensor. `*held` receives memory for PyMem_Free. */
bool read_tensor(PyObject *tensor, destination to, es_native_argument *argument, void **held);
/* It never imports PyTorch. False may also mean that it has raised. */
bool is_tensor(PyObject *object);
bool mark_tensor_written(PyObject *tensor);

/* Puts the argument's name in front of the exception that was raised. Returns false. */
bool blame_argument(destination to);

#endif
