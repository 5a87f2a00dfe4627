/** Dynamic Resource Allocation, as `resource.k8s.io/v1` writes it. */

import { own } from './labels';
import { KubeObject, NodeSelector, NodeTaint, Quantity, Toleration } from './types';

export const DEVICE_GROUP = 'resource.k8s.io';

/** The most devices that one claim can hold, and the most pods that can share it. */
export const MAX_CLAIM_DEVICES = 32;
export const MAX_CLAIM_USERS = 256;

export const MAX_SLICE_DEVICES = 128;

/** The most items in a request's `firstAvailable`. */
export const MAX_ALTERNATIVES = 8;

/** Followed by a class's name, it is an extended resource that every DeviceClass serves. */
export const CLASS_RESOURCE_PREFIX = 'deviceclass.resource.kubernetes.io/';

export interface DeviceAttribute {
  readonly int?: number;
  readonly bool?: boolean;
  readonly string?: string;
  readonly version?: string;
}

/** Where a slice's devices, or one of them, can be used. */
export interface DeviceReach {
  readonly nodeName?: string;
  readonly nodeSelector?: NodeSelector;
  readonly allNodes?: boolean;
}

export interface DeviceSpec extends DeviceReach {
  readonly name: string;
  /** A name with no domain is in the driver's. */
  readonly attributes?: Readonly<Record<string, DeviceAttribute>>;
  readonly capacity?: Readonly<Record<string, { readonly value?: Quantity }>>;
  readonly taints?: readonly NodeTaint[];
  readonly consumesCounters?: readonly unknown[];
  readonly allowMultipleAllocations?: boolean;
  /** In v1beta1, all but the name is in here. */
  readonly basic?: Omit<DeviceSpec, 'name'>;
}

/** All that a selector can read of a device. */
export interface SelectableDevice {
  readonly driver: string;
  readonly spec: DeviceSpec;
}

export interface ResourceSlice extends KubeObject {
  readonly spec?: DeviceReach & {
    readonly driver?: string;
    readonly pool?: { readonly name?: string; readonly generation?: number; readonly resourceSliceCount?: number };
    readonly perDeviceNodeSelection?: boolean;
    readonly devices?: readonly DeviceSpec[];
  };
}

export interface DeviceSelector {
  readonly cel?: { readonly expression?: string };
}

export interface DeviceClass extends KubeObject {
  readonly spec?: { readonly selectors?: readonly DeviceSelector[]; readonly extendedResourceName?: string };
}

export interface DeviceTaintRule extends KubeObject {
  readonly spec?: {
    readonly deviceSelector?: { readonly driver?: string; readonly pool?: string; readonly device?: string };
    readonly taint?: NodeTaint;
  };
}

/** A request's `exactly`, or one item of its `firstAvailable`. */
export interface ExactRequest {
  readonly name?: string;
  readonly deviceClassName?: string;
  readonly selectors?: readonly DeviceSelector[];
  readonly allocationMode?: 'ExactCount' | 'All' | '';
  readonly count?: number;
  readonly adminAccess?: boolean;
  readonly tolerations?: readonly Toleration[];
  readonly capacity?: object;
}

/** In v1beta1, the fields of `exactly` are the request's own. */
export interface DeviceRequest extends ExactRequest {
  readonly exactly?: ExactRequest;
  readonly firstAvailable?: readonly ExactRequest[];
}

export interface DeviceConstraint {
  /** Each is `request` or `request/alternative`. None means all. */
  readonly requests?: readonly string[];
  readonly matchAttribute?: string;
  readonly distinctAttribute?: string;
}

export interface DeviceClaimSpec {
  readonly devices?: {
    readonly requests?: readonly DeviceRequest[];
    readonly constraints?: readonly DeviceConstraint[];
    readonly config?: readonly { readonly requests?: readonly string[] }[];
  };
}

export interface ResourceClaim extends KubeObject {
  readonly spec?: DeviceClaimSpec;
  readonly status?: {
    readonly allocation?: {
      readonly devices?: {
        readonly results?: readonly {
          readonly driver?: string;
          readonly pool?: string;
          readonly device?: string;
          readonly adminAccess?: boolean;
        }[];
      };
      readonly nodeSelector?: NodeSelector;
    };
    readonly reservedFor?: readonly { readonly name?: string }[];
  };
}

export interface ResourceClaimTemplate extends KubeObject {
  readonly spec?: { readonly spec?: DeviceClaimSpec };
}

/** The ways to meet a request, the preferred one first, each with its path below the request. */
export function alternativesOf(request: DeviceRequest): { readonly exact: ExactRequest; readonly path: string }[] {
  if (request.firstAvailable?.length) {
    return request.firstAvailable.map((exact, at) => ({ exact, path: `.firstAvailable[${at}]` }));
  }
  return [request.exactly ? { exact: request.exactly, path: '.exactly' } : { exact: request, path: '' }];
}

/** @param name With its domain, such as `gpu.nvidia.com/productName`. */
export function attributeOf({ driver, spec }: SelectableDevice, name: string): DeviceAttribute | undefined {
  const { attributes = {} } = spec;
  const key = !Object.hasOwn(attributes, name) && name.startsWith(`${driver}/`) ? name.slice(driver.length + 1) : name;
  return own(attributes, key);
}
