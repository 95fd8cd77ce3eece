# The short way to everything. CMake does the work; each target installs what it needs.
CONFIGURE = cmake -G Ninja --log-level=WARNING
WITH_PYTHON = -DEVERYSHAPE_PYTHON=ON -DPython_EXECUTABLE=$(CURDIR)/build-venv/bin/python
WITH_TESTS = -DEVERYSHAPE_TESTS=ON $(WITH_PYTHON)
IN_TREE = PYTHONPATH=build/python:tests/support build-venv/bin/python
PREFIX = /usr/local
CORES = $(shell nproc)
CTEST = ctest --output-on-failure --parallel $(CORES)

.PHONY: build demo install deb onnx-tools sanitize coverage fuzz lint format clean
.PHONY: test test-install test-peers test-published test-threads test-allocations
.PHONY: bench bench-regions bench-explore bench-prover bench-onnx bench-scale bench-opt

build:
	@tools/setup.sh build
	@test -f build/build.ninja || $(CONFIGURE) -B build
	@cmake --build build --target everyshape

demo: build
	build/everyshape check examples/matmul.c
	build/everyshape check examples/blur.c; test $$? = 1
	build/everyshape check examples/unet.onnx --at height=496,width=336
	build/everyshape opt examples/matmul.c --explain -o build/matmul_fast.c

install: build
	@cmake --install build --prefix '$(PREFIX)'
	@if [ -z '$(DESTDIR)' ] && [ -w /etc/ld.so.cache ]; then /sbin/ldconfig; fi

deb: build
	@tools/setup.sh deb
	@cd build && cpack

test:
	@tools/setup.sh build python test
	@tools/venv.sh test
	@$(CONFIGURE) -B build $(WITH_TESTS)
	@cmake --build build
	@$(CTEST) --test-dir build

test-install:
	@tools/setup.sh build python deb install
	@tools/venv.sh test
	@PYTHONDONTWRITEBYTECODE=1 build-venv/bin/python -m pytest tests/install $(ARGS)

test-peers: onnx-tools
	@tools/peers.sh
	@$(IN_TREE) -m pytest -s tests/runtime

test-published: onnx-tools
	@$(IN_TREE) -m pytest -s tests/runtime/published_models.py

# Older sanitizers cannot start under the address randomisation of newer kernels.
test-threads:
	@tools/setup.sh build test
	@$(CONFIGURE) -B build-threads -DEVERYSHAPE_TESTS=ON -DCMAKE_C_FLAGS='-fsanitize=thread'
	@cmake --build build-threads --target everyshape test_threads
	@setarch -R $(CTEST) --test-dir build-threads -R threads

test-allocations:
	@tools/setup.sh build test
	@$(CONFIGURE) -B build-sanitize -DEVERYSHAPE_TESTS=ON -DEVERYSHAPE_SANITIZE=ON
	@cmake --build build-sanitize --target test_allocations
	@cd tests && seq $(CORES) | XDG_CACHE_HOME=$(CURDIR)/build-sanitize/cache \
	  ASAN_OPTIONS=quarantine_size_mb=4 \
	  xargs -P $(CORES) -I PART ../build-sanitize/tests/faults/test_allocations PART $(CORES)

fuzz: onnx-tools
	@tools/setup.sh test clang
	@tests/fuzz/run.sh $(ARGS)

onnx-tools:
	@tools/setup.sh build python
	@tools/venv.sh onnx
	@$(CONFIGURE) -B build $(WITH_PYTHON)
	@cmake --build build --target everyshape python_core

sanitize:
	@tools/setup.sh build python test
	@tools/venv.sh test
	@$(CONFIGURE) -B build-sanitize $(WITH_TESTS) -DEVERYSHAPE_SANITIZE=ON -DEVERYSHAPE_WERROR=ON
	@cmake --build build-sanitize
	@$(CTEST) --test-dir build-sanitize

coverage:
	@tools/setup.sh build python test
	@tools/venv.sh test coverage
	@$(CONFIGURE) -B build-coverage $(WITH_TESTS) -DEVERYSHAPE_COVERAGE=ON
	@cmake --build build-coverage
	@find build-coverage -name '*.gcda' -delete
	@$(CTEST) --test-dir build-coverage
	@build-venv/bin/gcovr --config tools/gcovr.cfg -j $(CORES) build-coverage

bench:
	@$(MAKE) --no-print-directory --keep-going --jobs=1 \
	  bench-regions bench-explore bench-prover bench-onnx bench-scale bench-opt

bench-regions:
	@tools/setup.sh build
	@bench/build.sh
	@build-bench/bench

bench-explore:
	@tools/setup.sh build python
	@tools/venv.sh bench
	@$(CONFIGURE) -B build $(WITH_PYTHON)
	@cmake --build build --target python_core elementwise_strides
	@PYTHONPATH=build/python:examples:bench build-venv/bin/python bench/explore.py \
	  build/elementwise_strides

bench-prover: build
	@cmake --build build --target prover_bench
	@bench/prover/run.sh

bench-onnx: onnx-tools
	@$(IN_TREE) bench/onnx_shapes.py build/everyshape

bench-scale: onnx-tools
	@$(IN_TREE) bench/scale.py build/everyshape

# For a part of it: make bench-opt ARGS='--kernels matmul --contenders openblas,ours --threads 1'
bench-opt: build
	@tools/setup.sh python bench
	@tools/venv.sh opt
	@build-venv/bin/python bench/opt/main.py build/everyshape $(ARGS)

lint:
	@tools/setup.sh build python test lint
	@tools/venv.sh lint
	@$(CONFIGURE) -B build-lint $(WITH_TESTS) -DEVERYSHAPE_WERROR=ON
	@tools/lint.sh build-lint

format:
	@tools/setup.sh python lint
	@tools/venv.sh lint
	@tools/lint.sh --format

clean:
	rm -rf build build-*/
