add_test(NAME unguarded COMMAND sh -c [[test -z "$CUDA_INJECTION64_PATH"]])
