/* The whole public API. context.h has the conventions that all of it keeps. */
#ifndef EVERYSHAPE_H
#define EVERYSHAPE_H

#include "everyshape/boxes.h"
#include "everyshape/check.h"
#include "everyshape/context.h"
#include "everyshape/explore.h"
#include "everyshape/expr.h"
#include "everyshape/findings.h"
#include "everyshape/interpret.h"
#include "everyshape/ir.h"
#include "everyshape/native.h"
#include "everyshape/onnx.h"
#include "everyshape/optimise.h"
#include "everyshape/prove.h"
#include "everyshape/prover.h"
#include "everyshape/regions.h"
#include "everyshape/schedule.h"
#include "everyshape/shape.h"
#include "everyshape/strides.h"

#endif
