# Weft as its users meet it: the scripts, the packages, help and completion, the schemas and the guides.

# weft_script_test(NAME COMMAND...)
function(weft_script_test name)
  add_test(NAME ${name} COMMAND ${ARGN} WORKING_DIRECTORY ${CMAKE_CURRENT_SOURCE_DIR})
  set_tests_properties(${name} PROPERTIES TIMEOUT 600 ENVIRONMENT
    "WEFT=$<TARGET_FILE:weft>;WEFT_BUILD_DIR=${PROJECT_BINARY_DIR};CXX=${CMAKE_CXX_COMPILER}")
endfunction()

find_program(SYSTEM_PYTHON python3 HINTS /usr/bin REQUIRED)
set(python ${SYSTEM_PYTHON} -B)

weft_script_test(install.scripts ./scripts_test.sh)
weft_script_test(install.schemas ${python} schemas_test.py)
weft_script_test(install.usage ${python} usage_test.py)
weft_script_test(install.completion ${python} completion_test.py)
weft_script_test(report.slurm_exports ${python} slurm_export_test.py)
weft_script_test(infiniband.preload ${python} preload_test.py)
weft_script_test(infiniband.newest_rdma_core ${python} rdma_core_test.py)
set_tests_properties(infiniband.preload infiniband.newest_rdma_core PROPERTIES SKIP_RETURN_CODE 77)
if(TARGET weft_umad)
  weft_script_test(docs.guides.ci_fixture ${python} run_page.py docs/guides/ci-fixture.md examples/ci-fixture)
endif()
weft_script_test(install.slurm ${python} slurm_test.py)
weft_script_test(install.graphs ${python} graphs_test.py)
weft_script_test(docs.planning ${python} run_page.py docs/planning.md examples/planning)
weft_script_test(docs.guides.cable_pull ${python} run_page.py docs/guides/cable-pull.md examples/cable-pull)
weft_script_test(docs.guides.designs ${python} run_page.py docs/guides/designs.md examples/planning)
weft_script_test(docs.guides.gpu_cluster ${python} run_page.py docs/guides/gpu-cluster.md examples/planning)
weft_script_test(docs.guides.regression ${python} run_page.py docs/guides/regression.md examples/regression)

# These link other code against the libraries, or trace the command, which the sanitizers do not allow.
if(NOT WEFT_SANITIZE)
  weft_script_test(docs.guides.engine ${python} run_page.py docs/guides/engine.md examples/engine --install)
  weft_script_test(install.package ./package_test.sh)
  weft_script_test(install.optional_parts_off ./optional_parts_off_test.sh)
endif()
