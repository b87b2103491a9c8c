#pragma once

#include "sim/os/output_file.h"
