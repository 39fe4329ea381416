"use strict";
/**
* @license
* Copyright 2025 Google Inc.
* SPDX-License-Identifier: Apache-2.0
*/
Object.defineProperty(exports,"t",{enumerable:!0,get:function(){return`24.43.1`}});