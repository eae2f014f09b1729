/* curveproof.engine._native: the C interface for Python. _native.pyi describes each function. */
#define PY_SSIZE_T_CLEAN
#include <Python.h>

#include "counting.h"

#include <string.h>

static const char CAPSULE[] = "curveproof.curve";
static const char FIELD_CAPSULE[] = "curveproof.field";

/* Raises ValueError. */
static PyObject *refuse(const char *why) {
    PyErr_SetString(PyExc_ValueError, why);
    return NULL;
}

static int to_curve(PyObject *capsule, void *curve) {
    *(cp_curve **)curve = PyCapsule_GetPointer(capsule, CAPSULE);
    return *(cp_curve **)curve != NULL;
}

static int to_number(PyObject *bytes, void *number) {
    char *start;
    Py_ssize_t size;
    if (PyBytes_AsStringAndSize(bytes, &start, &size) < 0) {
        return 0;
    }
    *(cp_number *)number = (cp_number){size ? (const uint8_t *)start : NULL, (size_t)size};
    return 1;
}

static void close_curve(PyObject *capsule) {
    cp_curve_close(PyCapsule_GetPointer(capsule, CAPSULE));
}

static PyObject *open_curve(PyObject *Py_UNUSED(module), PyObject *args) {
    int backend, model;
    cp_params params = {0};
    cp_number elements, psi;
    if (!PyArg_ParseTuple(args, "iiiO&O&O&O&O&", &backend, &model, &params.degree, to_number,
                          &params.p, to_number, &params.order, to_number, &params.cofactor,
                          to_number, &elements, to_number, &psi)) {
        return NULL;
    }
    const size_t size = params.p.size * (size_t)params.degree;
    if (size == 0 || elements.size != 4 * size) {
        return refuse("expected four field elements");
    }
    if (psi.size == 2 * size + sizeof(cp_lattice)) {
        params.endomorphism = (cp_endomorphism){psi.bytes, psi.bytes + size,
                                                (const cp_lattice *)(psi.bytes + 2 * size)};
    } else if (psi.size) {
        return refuse("expected two field elements and a lattice");
    }
    params.model = (cp_model)model;
    params.a = elements.bytes;
    params.b = elements.bytes + size;
    params.generator_x = elements.bytes + 2 * size;
    params.generator_y = elements.bytes + 3 * size;
    cp_curve *curve;
    cp_status status = cp_curve_open(&curve, &params, (cp_backend)backend);
    return status ? refuse(cp_status_text(status)) : PyCapsule_New(curve, CAPSULE, close_curve);
}

static PyObject *set_subgroup_map(PyObject *Py_UNUSED(module), PyObject *args) {
    cp_curve *curve;
    cp_number x_factor, y_factor, lambda;
    if (!PyArg_ParseTuple(args, "O&O&O&O&", to_curve, &curve, to_number, &x_factor, to_number,
                          &y_factor, to_number, &lambda)) {
        return NULL;
    }
    if (x_factor.size != curve->f.size || y_factor.size != curve->f.size) {
        return refuse("expected two field elements");
    }
    cp_curve_set_subgroup_map(curve, x_factor.bytes, y_factor.bytes, lambda);
    Py_RETURN_NONE;
}

static PyObject *best_backend(PyObject *Py_UNUSED(module), PyObject *Py_UNUSED(args)) {
    return PyLong_FromLong(cp_best_backend());
}

static PyObject *backend(PyObject *Py_UNUSED(module), PyObject *capsule) {
    cp_curve *curve;
    return to_curve(capsule, &curve) ? PyLong_FromLong(cp_curve_backend(curve)) : NULL;
}

static PyObject *algorithm(PyObject *Py_UNUSED(module), PyObject *args) {
    cp_curve *curve;
    Py_ssize_t index;
    if (!PyArg_ParseTuple(args, "O&n", to_curve, &curve, &index)) {
        return NULL;
    }
    const cp_algorithm *found = cp_curve_algorithm(curve, (size_t)index);
    if (!found) {
        Py_RETURN_NONE;
    }
    return Py_BuildValue("sssNi", found->routine, found->name, found->operands,
                         PyBool_FromLong(found->constant_time), (int)found->domain);
}

/* Whether an operand is absent, or is exactly `count` values of `size` bytes. */
static bool holds(cp_number operand, size_t count, size_t size) {
    return operand.size == 0 || (operand.size % size == 0 && operand.size / size == count);
}

static PyObject *run(PyObject *Py_UNUSED(module), PyObject *args) {
    cp_curve *curve;
    const char *routine_name, *name;
    int count, bits;
    cp_number k, l, p, q;
    if (!PyArg_ParseTuple(args, "O&sziiO&O&O&O&", to_curve, &curve, &routine_name, &name, &count,
                          &bits, to_number, &k, to_number, &l, to_number, &p, to_number, &q)) {
        return NULL;
    }
    const cp_batch batch = {(size_t)count, (size_t)bits, k.bytes, l.bytes, p.bytes, q.bytes};
    const size_t scalar_size = (batch.scalar_bits + 7) / 8, point_size = cp_point_size(curve);
    if (count < 0 || bits < 1 || !holds(k, batch.count, scalar_size) ||
        !holds(l, batch.count, scalar_size) || !holds(p, batch.count, point_size) ||
        !holds(q, batch.count, point_size)) {
        return refuse("an operand does not hold one value for each case");
    }
    PyObject *out = PyBytes_FromStringAndSize(NULL, (Py_ssize_t)(batch.count * point_size));
    if (!out) {
        return NULL;
    }
    uint8_t *records = (uint8_t *)PyBytes_AsString(out);
    PyThreadState *thread = PyEval_SaveThread();
    cp_status status = cp_run(curve, routine_name, name, &batch, records);
    PyEval_RestoreThread(thread);
    if (status) {
        Py_DECREF(out);
        return refuse(cp_status_text(status));
    }
    return out;
}

static void close_field(PyObject *capsule) {
    cp_field_close(PyCapsule_GetPointer(capsule, FIELD_CAPSULE));
}

static PyObject *open_field(PyObject *Py_UNUSED(module), PyObject *args) {
    int wanted, degree;
    cp_number p;
    if (!PyArg_ParseTuple(args, "iiO&", &wanted, &degree, to_number, &p)) {
        return NULL;
    }
    cp_field *opened;
    cp_status status = cp_field_open(&opened, p, degree, (cp_backend)wanted);
    if (status) {
        return refuse(cp_status_text(status));
    }
    const int used = (int)cp_field_backend(opened);
    return Py_BuildValue("Ni", PyCapsule_New(opened, FIELD_CAPSULE, close_field), used);
}

static PyObject *run_in_field(PyObject *Py_UNUSED(module), PyObject *args) {
    PyObject *capsule;
    int chosen, count;
    cp_number a, b;
    if (!PyArg_ParseTuple(args, "OiiO&O&", &capsule, &chosen, &count, to_number, &a, to_number,
                          &b)) {
        return NULL;
    }
    const cp_field *opened = PyCapsule_GetPointer(capsule, FIELD_CAPSULE);
    if (!opened) {
        return NULL;
    }
    const size_t cases = (size_t)count, size = cp_element_size(opened);
    if (count < 0 || !holds(a, cases, size) || !holds(b, cases, size)) {
        return refuse("an operand does not hold one value for each case");
    }
    PyObject *out = PyBytes_FromStringAndSize(NULL, (Py_ssize_t)(cases * (1 + size)));
    if (!out) {
        return NULL;
    }
    cp_status status = cp_field_run(opened, (cp_field_routine)chosen, cases, a.bytes, b.bytes,
                                    (uint8_t *)PyBytes_AsString(out));
    if (status) {
        Py_DECREF(out);
        return refuse(cp_status_text(status));
    }
    return out;
}

static PyObject *choose_products(PyObject *Py_UNUSED(module), PyObject *args) {
    cp_curve *curve;
    int for_intel;
    if (!PyArg_ParseTuple(args, "O&p", to_curve, &curve, &for_intel)) {
        return NULL;
    }
    if (curve->f.base || cp_curve_backend(curve) < CP_BACKEND_ADX) {
        return refuse("expected a prime field with assembly");
    }
    cp_field_choose_products(&curve->f, for_intel);
    Py_RETURN_NONE;
}

static PyObject *kernel(PyObject *Py_UNUSED(module), PyObject *args) {
    cp_curve *curve;
    const char *name;
    cp_number left, right;
    if (!PyArg_ParseTuple(args, "O&sO&O&", to_curve, &curve, &name, to_number, &left, to_number,
                          &right)) {
        return NULL;
    }
    /* The operands' size says which kernels are meant: the curve's field, F_p, or eight lanes. */
    const field *f = left.size == curve->f.limbs * sizeof(limb) ? &curve->f : &curve->prime_field;
    const bool in_lanes = f->lanes && left.size == 8 * f->lanes->limbs * sizeof(limb);
    const field_kernels *op = in_lanes ? &f->lanes->op : &f->op;
    const size_t size = in_lanes ? left.size : f->limbs * sizeof(limb);
    if (!left.bytes || !right.bytes || left.size != size || right.size != size) {
        return refuse("an operand is not one field element");
    }
    _Alignas(64) limb a[8 * LANE_LIMBS], b[8 * LANE_LIMBS];
    memcpy(a, left.bytes, size);
    memcpy(b, right.bytes, size);
    if (strcmp(name, "mul") == 0) {
        op->mul(a, a, b, f);
    } else if (strcmp(name, "sqr") == 0) {
        op->sqr(a, a, f);
    } else if (strcmp(name, "add") == 0) {
        op->add(a, a, b, f);
    } else if (strcmp(name, "sub") == 0) {
        op->sub(a, a, b, f);
    } else if (strcmp(name, "sub_twice") == 0) {
        op->sub_twice(a, a, b, f);
    } else if (strcmp(name, "half") == 0) {
        op->half(a, a, f);
    } else if (strcmp(name, "triple_half") == 0) {
        op->triple_half(a, a, f);
    } else if (strcmp(name, "mul_word") == 0 && op->mul_word) {
        op->mul_word(a, a, b[0]);
    } else if (strcmp(name, "montgomery_mul") == 0 && in_lanes) {
        f->lanes->montgomery_mul(a, a, b, f);
    } else if (strcmp(name, "invert") == 0 && !in_lanes) {
        cp_field_invert(a, a, f);
    } else if (strcmp(name, "from_number") == 0 && !in_lanes && !f->base) {
        cp_field_from_number(a, a, f);
    } else if (strcmp(name, "residue") == 0 && !in_lanes) {
        cp_field_residue(a, a, f);
    } else if (strcmp(name, "one") == 0 && !in_lanes) {
        memcpy(a, f->one, size);
    } else {
        return refuse("no such kernel in this field");
    }
    return PyBytes_FromStringAndSize((const char *)a, (Py_ssize_t)size);
}

/* NULL if there is none of this name. */
static fused_step *step_named(const fused_steps *steps, const char *name) {
#define NAMED_STEP(step) {#step, steps->step},
    const struct {
        const char *name;
        fused_step *run;
    } all[] = {FUSED_STEPS(NAMED_STEP)};
    for (size_t i = 0; i < sizeof all / sizeof all[0]; i++) {
        if (strcmp(all[i].name, name) == 0) {
            return all[i].run;
        }
    }
    return NULL;
}

static PyObject *run_fused(PyObject *Py_UNUSED(module), PyObject *args) {
    enum { ELEMENTS = 6 }; /* of each of the three arguments */
    cp_curve *curve;
    const char *name;
    cp_number given;
    unsigned long long masks[2];
    unsigned char tuning = TUNING_PLAIN;
    if (!PyArg_ParseTuple(args, "O&sO&KK|b", to_curve, &curve, &name, to_number, &given, &masks[0],
                          &masks[1], &tuning)) {
        return NULL;
    }
    if (!curve->tunings || tuning >= TUNINGS) {
        Py_RETURN_NONE;
    }
    limb limbs[3 * ELEMENTS * CP_MAX_LIMBS];
    const size_t each = ELEMENTS * curve->f.limbs;
    if (!given.bytes || given.size != 3 * each * sizeof(limb)) {
        return refuse("expected eighteen field elements");
    }
    memcpy(limbs, given.bytes, given.size);
    fused_step *step = step_named(&curve->tunings[tuning], name);
    if (!step) {
        Py_RETURN_NONE;
    }
    step(limbs, limbs + each, limbs + 2 * each, masks[0], masks[1]);
    return PyBytes_FromStringAndSize((const char *)limbs, (Py_ssize_t)given.size);
}

static PyObject *run_vector_step(PyObject *Py_UNUSED(module), PyObject *args) {
    enum { MOST_WORDS = 6 * 8 * LANE_LIMBS }; /* in each of the three arguments */
    cp_curve *curve;
    const char *name;
    cp_number given;
    unsigned long long mask;
    if (!PyArg_ParseTuple(args, "O&sO&K", to_curve, &curve, &name, to_number, &given, &mask)) {
        return NULL;
    }
    const bool is_packed = strcmp(name, "packed") == 0;
    fused_step *step = is_packed ? curve->packed_step : step_named(&curve->fused_in_lanes, name);
    if (!step || !curve->f.lanes) {
        Py_RETURN_NONE;
    }
    _Alignas(64) limb words[3][MOST_WORDS];
    if (!given.bytes || given.size != sizeof words) {
        return refuse("expected three arguments of 528 words");
    }
    memcpy(words, given.bytes, sizeof words);
    step(words[0], words[1], words[2], mask, 0);
    return PyBytes_FromStringAndSize((const char *)words, sizeof words);
}

static PyObject *start_counting(PyObject *Py_UNUSED(module), PyObject *args) {
    cp_curve *curve;
    int single_formulas;
    if (!PyArg_ParseTuple(args, "O&p", to_curve, &curve, &single_formulas)) {
        return NULL;
    }
    curve->formulas = single_formulas ? &cp_counted_formulas : &cp_counted_algorithms;
    Py_RETURN_NONE;
}

static PyObject *take_counts(PyObject *Py_UNUSED(module), PyObject *Py_UNUSED(args)) {
    size_t counts[COUNTED_KINDS];
    cp_take_counts(counts);
    PyObject *list = PyList_New(COUNTED_KINDS);
    for (Py_ssize_t i = 0; list && i < COUNTED_KINDS; i++) {
        PyObject *count = PyLong_FromSize_t(counts[i]);
        if (!count || PyList_SetItem(list, i, count) < 0) {
            Py_CLEAR(list);
        }
    }
    return list;
}

static PyMethodDef METHODS[] = {
    {"open_curve", open_curve, METH_VARARGS, NULL},
    {"set_subgroup_map", set_subgroup_map, METH_VARARGS, NULL},
    {"best_backend", best_backend, METH_NOARGS, NULL},
    {"backend", backend, METH_O, NULL},
    {"algorithm", algorithm, METH_VARARGS, NULL},
    {"run", run, METH_VARARGS, NULL},
    {"open_field", open_field, METH_VARARGS, NULL},
    {"run_in_field", run_in_field, METH_VARARGS, NULL},
    {"choose_products", choose_products, METH_VARARGS, NULL},
    {"kernel", kernel, METH_VARARGS, NULL},
    {"fused_step", run_fused, METH_VARARGS, NULL},
    {"vector_step", run_vector_step, METH_VARARGS, NULL},
    {"start_counting", start_counting, METH_VARARGS, NULL},
    {"take_counts", take_counts, METH_NOARGS, NULL},
    {0},
};

static PyModuleDef MODULE = {PyModuleDef_HEAD_INIT, .m_name = "_native", .m_methods = METHODS};

PyMODINIT_FUNC PyInit__native(void) {
    return PyModuleDef_Init(&MODULE);
}
